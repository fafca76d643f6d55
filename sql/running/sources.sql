-- One row per file or download behind a finished batch or a vocabulary.
SELECT
    b.name AS batch,
    s.location,
    s.format,
    s.release,
    s.records
FROM stored_sources AS s
LEFT JOIN stored_batches AS b ON s.batch_key = b.batch_key
WHERE s.batch_key IS NULL OR b.state = 'ready'
ORDER BY s.batch_key NULLS FIRST, s.source_key, s.location
