-- One row per batch that has calls.
SELECT
    b.name AS batch,
    r.model_id
FROM runs AS r
INNER JOIN stored_batches AS b ON r.batch_key = b.batch_key
WHERE r.state = 'current' AND b.state = 'ready'
