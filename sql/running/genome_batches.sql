-- One row per finished batch, with what tells whose genome it is, and its current run if that has these conditions.
SELECT
    b.batch_key,
    b.name,
    b.fingerprint,
    b.files_digest,
    coalesce((
        SELECT list(s.location ORDER BY s.source_key) FROM stored_sources AS s
        WHERE s.batch_key = b.batch_key
    ), []) AS locations,
    r.run_key
FROM stored_batches AS b
LEFT JOIN runs AS r
    ON
        b.batch_key = r.batch_key AND r.state = 'current' AND r.model_id = $model_id
        AND r.rmotif_version = $rmotif_version AND r.vocabulary = $vocabulary
        AND r.taxon_id IS NOT DISTINCT FROM $taxon_id AND r.fast = $fast AND r.fragments = $fragments
WHERE b.state = 'ready'
ORDER BY b.batch_key
