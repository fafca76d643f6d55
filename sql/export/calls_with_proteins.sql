-- One row per row of `annotations` in the batch $batch, with what the input says about its protein.
WITH given AS (
    SELECT
        ordinal,
        list(DISTINCT ec ORDER BY ec) AS ecs
    FROM protein_ecs
    WHERE batch = $batch
    GROUP BY ordinal
)

SELECT
    a.*,
    p.description,
    p.sequence,
    p.gene_start,
    given.ecs AS given_ecs
FROM annotations AS a
INNER JOIN proteins AS p ON a.batch = p.batch AND a.ordinal = p.ordinal
LEFT JOIN given ON a.ordinal = given.ordinal
WHERE a.batch = $batch
ORDER BY a.ordinal ASC, a.confidence DESC NULLS LAST, a.ec ASC
