-- One row per source of the vocabularies, the reference and $batches. Reports get passed on, so files go by
-- their names alone.
SELECT
    CASE
        WHEN list_contains($batches, b.name) THEN 'batch'
        WHEN b.name IS NULL THEN 'vocabulary'
        ELSE 'reference'
    END AS role,
    if(s.location LIKE '%://%', s.location, parse_filename(s.location, FALSE, 'both_slash')) AS name,
    s.format,
    s.release,
    s.records
FROM stored_sources AS s
LEFT JOIN stored_batches AS b ON s.batch_key = b.batch_key
WHERE s.batch_key IS NULL OR ((b.name = 'reference' OR list_contains($batches, b.name)) AND b.state = 'ready')
ORDER BY role DESC, b.name ASC, s.source_key ASC
LIMIT 100
