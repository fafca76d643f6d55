-- One row per file or address that went into the batch $1.
SELECT s.location
FROM stored_sources AS s
INNER JOIN stored_batches AS b ON s.batch_key = b.batch_key
WHERE b.name = $1 AND b.state = 'ready'
GROUP BY s.location
ORDER BY min(s.source_key)
