-- One row per run that has not finished, the latest first.
SELECT
    r.run_key,
    r.batch_key,
    b.name,
    r.input,
    r.proteins_done,
    r.last_repeat,
    r.model_id,
    r.rmotif_version,
    r.vocabulary,
    r.taxon_id,
    r.fast,
    r.fragments
FROM runs AS r
INNER JOIN stored_batches AS b ON r.batch_key = b.batch_key
WHERE r.state = 'running'
ORDER BY r.run_key DESC
