-- One row per EC number that the input gives a protein; never a prediction.
SELECT
    b.name AS batch,
    p.protein_id,
    e.ec,
    p.ordinal
FROM stored_ecs AS e
INNER JOIN stored_batches AS b ON e.batch_key = b.batch_key
INNER JOIN stored_proteins AS p ON e.batch_key = p.batch_key AND e.ordinal = p.ordinal
WHERE b.state = 'ready'
