-- One row per batch among $batches, with its counts.
SELECT
    batch,
    count(DISTINCT ordinal) AS proteins,
    count(DISTINCT ordinal) FILTER (status = 'called') AS called,
    count(DISTINCT ec) FILTER (status = 'called') AS ecs
FROM annotations
WHERE list_contains($batches, batch)
GROUP BY batch
ORDER BY list_position($batches, batch)
