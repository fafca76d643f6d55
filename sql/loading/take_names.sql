-- One row per protein to which a copy of its batch gives other names. A fingerprint leaves these names out.
UPDATE stored_proteins AS s
SET
    gene = coalesce(n.gene, s.gene),
    entry_name = coalesce(n.entry_name, s.entry_name),
    organism = coalesce(n.organism, s.organism)
FROM stored_proteins AS n
WHERE
    s.batch_key = $old_key AND n.batch_key = $new_key AND s.ordinal = n.ordinal
    AND coalesce(n.gene, n.entry_name, n.organism) IS NOT NULL
    AND (s.gene, s.entry_name, s.organism) IS DISTINCT FROM (n.gene, n.entry_name, n.organism)
