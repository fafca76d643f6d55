-- Adds the row of a model that has just been trained on the reference.
INSERT INTO models (model_id, is_current, rmotif_version, proteins, releases, threshold, settings)
SELECT
    $model_id,
    TRUE AS is_current,
    $version AS rmotif_version,
    $proteins,
    string_agg(DISTINCT s.release, '; ' ORDER BY s.release) AS releases,
    $threshold,
    $settings
FROM stored_sources AS s
LEFT JOIN stored_batches AS b ON s.batch_key = b.batch_key
WHERE s.batch_key IS NULL OR (b.name = 'reference' AND b.state = 'ready');
