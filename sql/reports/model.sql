-- One row: the model that made the calls of the batch $batch.
SELECT
    m.model_id,
    m.is_current,
    m.trained_at,
    m.rmotif_version,
    m.proteins,
    m.releases,
    m.threshold
FROM models AS m
INNER JOIN runs AS r ON m.model_id = r.model_id
INNER JOIN stored_batches AS b ON r.batch_key = b.batch_key
WHERE b.name = $batch AND b.state = 'ready' AND r.state = 'current'
ORDER BY m.is_current DESC, m.trained_at DESC
LIMIT 1
