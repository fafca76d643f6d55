-- One row per match of an InterPro entry to a protein.
SELECT
    b.name AS batch,
    p.protein_id,
    h.interpro_id,
    h.start,  -- First residue, from 1, where the input gives it.
    h.stop,  -- Last residue.
    p.ordinal
FROM stored_interpro_hits AS h
INNER JOIN stored_batches AS b ON h.batch_key = b.batch_key
INNER JOIN stored_proteins AS p ON h.batch_key = p.batch_key AND h.ordinal = p.ordinal
WHERE b.state = 'ready'
