-- One row per runner-up: an EC number that was considered for a protein and not called.
SELECT
    b.name AS batch,
    p.protein_id,
    c.ec,
    c.confidence,  -- Probability that the EC number is right.
    c.start,  -- First residue of the region that suggests it.
    c.stop,  -- Last residue of that region.
    e.name AS ec_name,
    r.model_id,
    c.ordinal
FROM stored_candidates AS c
INNER JOIN runs AS r ON c.run_key = r.run_key
INNER JOIN stored_batches AS b ON r.batch_key = b.batch_key
INNER JOIN stored_proteins AS p ON r.batch_key = p.batch_key AND c.ordinal = p.ordinal
LEFT JOIN enzymes AS e ON c.ec = e.ec
WHERE r.state = 'current' AND b.state = 'ready'
