-- One row per file of the reference that has one of the formats $1 and no protein with an EC number. Unreviewed
-- entries count only if $2.
SELECT
    s.batch_key,
    s.source_key,
    s.location,
    count(*) AS proteins
FROM stored_sources AS s
INNER JOIN stored_batches AS b ON s.batch_key = b.batch_key
INNER JOIN stored_proteins AS p ON s.batch_key = p.batch_key AND s.source_key = p.source_key
LEFT JOIN stored_ecs AS e ON p.batch_key = e.batch_key AND p.ordinal = e.ordinal
WHERE b.name = 'reference' AND b.state = 'ready' AND list_contains($1, s.format) AND ($2 OR p.reviewed IS NOT FALSE)
GROUP BY s.batch_key, s.source_key, s.location
HAVING count(e.ec) = 0
ORDER BY s.source_key
