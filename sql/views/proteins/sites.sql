-- One row per active or binding site that the input gives a protein.
SELECT
    b.name AS batch,
    p.protein_id,
    s.kind,  -- active or binding.
    s.start,  -- First residue, from 1.
    s.stop,  -- Last residue.
    s.description,  -- Role of an active site, or ligand of a binding site.
    p.ordinal
FROM stored_sites AS s
INNER JOIN stored_batches AS b ON s.batch_key = b.batch_key
INNER JOIN stored_proteins AS p ON s.batch_key = p.batch_key AND s.ordinal = p.ordinal
WHERE b.state = 'ready'
