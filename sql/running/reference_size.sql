-- One row: how many residues the reference has, and the hash of its content.
SELECT
    coalesce(sum(strlen(p.sequence)), 0)::BIGINT AS residues,
    any_value(b.fingerprint) AS fingerprint
FROM stored_proteins AS p
INNER JOIN stored_batches AS b ON p.batch_key = b.batch_key
WHERE b.name = 'reference' AND b.state = 'ready'
