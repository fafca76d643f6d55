-- One row per row of `annotations` in a range of the batch $batch, with what the input says about its protein.
WITH given AS (
    SELECT
        ordinal,
        list(DISTINCT ec ORDER BY ec) AS ecs
    FROM protein_ecs
    WHERE batch = $batch AND ordinal >= $low AND ordinal < $high
    GROUP BY ordinal
)

SELECT
    a.*,  -- noqa: AM04
    p.description,
    p.sequence,
    p.contig,
    p.gene_start,
    p.gene_stop,
    p.strand,
    given.ecs AS given_ecs
FROM annotations AS a
INNER JOIN proteins AS p ON a.batch = p.batch AND a.ordinal = p.ordinal
LEFT JOIN given ON a.ordinal = given.ordinal
WHERE a.batch = $batch AND a.ordinal >= $low AND a.ordinal < $high
ORDER BY a.ordinal ASC, a.confidence DESC NULLS LAST, a.ec ASC
