-- One row per caveat on the confidences in $batches.
SELECT DISTINCT m.caveat
FROM runs AS r
INNER JOIN stored_batches AS b ON r.batch_key = b.batch_key
INNER JOIN model_calibration AS m ON r.model_id = m.model_id
WHERE r.state = 'current' AND b.state = 'ready' AND list_contains($batches, b.name) AND m.caveat IS NOT NULL
ORDER BY m.caveat
