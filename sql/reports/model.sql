-- One row per model that made calls in $batches, the current one first.
SELECT
    m.model_id,
    m.is_current,
    m.trained_at,
    m.rmotif_version,
    m.proteins,
    m.releases,
    m.threshold
FROM models AS m
INNER JOIN annotated_batches AS b ON m.model_id = b.model_id
WHERE list_contains($batches, b.batch)
QUALIFY row_number() OVER (PARTITION BY m.model_id ORDER BY m.is_current DESC, m.trained_at DESC) = 1
ORDER BY m.is_current DESC, m.trained_at DESC
