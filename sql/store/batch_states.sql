-- One row per batch name, with the state of the batch that the views show under it.
SELECT
    b.name,
    CASE
        WHEN NOT bool_or(b.state = 'ready') THEN 'unfinished'
        WHEN count(r.run_key) = 0 THEN 'loaded'
        WHEN bool_or(m.is_current) THEN 'annotated'
        ELSE 'outdated'
    END AS state
FROM stored_batches AS b
LEFT JOIN runs AS r ON b.batch_key = r.batch_key AND b.state = 'ready' AND r.state = 'current'
LEFT JOIN models AS m ON r.model_id = m.model_id
GROUP BY b.name
ORDER BY b.name
