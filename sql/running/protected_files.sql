-- One row per file that output must not replace, with what it is to the user.
SELECT
    path AS location,
    'a file that is being read' AS what
FROM duckdb_databases()
WHERE path IS NOT NULL
UNION ALL
SELECT
    s.location,
    'a file that ' || coalesce('the batch `' || b.name || '`', 'a vocabulary') || ' came from' AS what
FROM stored_sources AS s
LEFT JOIN stored_batches AS b ON s.batch_key = b.batch_key
WHERE s.location != '-'
UNION ALL
SELECT
    input AS location,
    'a file that an unfinished run reads' AS what
FROM runs
WHERE state = 'running' AND input != '-'
