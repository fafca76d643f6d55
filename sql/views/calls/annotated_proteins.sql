-- One row per protein that has calls, with the run that made them. The views of calls are built on it.
SELECT
    b.name AS batch,
    p.protein_id,
    p.note,  -- What was changed in reading it.
    r.model_id,
    r.run_key,  -- Key of the run.
    p.ordinal
FROM runs AS r
INNER JOIN stored_batches AS b ON r.batch_key = b.batch_key
INNER JOIN stored_proteins AS p ON r.batch_key = p.batch_key
WHERE r.state = 'current' AND b.state = 'ready'
