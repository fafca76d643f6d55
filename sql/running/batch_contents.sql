-- One row per finished batch, with what tells whether it holds the same input as another.
SELECT
    b.batch_key,
    b.name,
    b.fingerprint,
    (
        SELECT sum(c.proteins) FROM stored_chunks AS c
        WHERE c.batch_key = b.batch_key
    ) AS proteins,
    (
        SELECT list(s.location ORDER BY s.source_key) FROM stored_sources AS s
        WHERE s.batch_key = b.batch_key
    ) AS locations
FROM stored_batches AS b
WHERE b.state = 'ready'
ORDER BY b.batch_key
