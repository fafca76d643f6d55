-- One row per runner-up: an EC number that was considered for a protein and not called.
SELECT
    p.batch,
    p.protein_id,
    c.ec,
    c.confidence,  -- Probability that the EC number is right.
    c.start,  -- First residue of the region that suggests it.
    c.stop,  -- Last residue of that region.
    e.name AS ec_name,
    p.model_id,
    c.ordinal
FROM stored_candidates AS c
INNER JOIN annotated_proteins AS p ON c.run_key = p.run_key AND c.ordinal = p.ordinal
LEFT JOIN enzymes AS e ON c.ec = e.ec
