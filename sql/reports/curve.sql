-- One row per point drawn of the precision-coverage curve of the batch in focus, $batch: one per half percent of
-- coverage, and one at the last call. Below the $threshold it goes on as if each protein without a complete call
-- were given its best candidate.
WITH best_candidates AS (
    SELECT
        max(c.confidence) AS confidence,
        arg_max(list_contains(p.given_ecs, c.ec), c.confidence) AS correct,
        any_value(p.given_level IS NOT NULL) AS enzyme
    FROM candidates AS c
    INNER JOIN judged_proteins AS p ON c.ordinal = p.ordinal
    WHERE
        c.batch = $batch AND c.confidence < $threshold AND c.ec NOT LIKE '%-'
        AND p.scored AND coalesce(p.given_level, 4) = 4
        AND len(list_filter(p.called_ecs, LAMBDA e: e NOT LIKE '%-')) = 0
    GROUP BY c.ordinal
),

points AS (
    SELECT
        min_confidence,
        precision,
        coverage
    FROM precision_coverage
    UNION
    SELECT
        c.confidence AS min_confidence,
        (e.correct + sum(c.correct::INTEGER) OVER above) / (e.calls + count(*) OVER above) AS precision,
        e.coverage + sum(c.enzyme::INTEGER) OVER above / e.enzymes AS coverage
    FROM best_candidates AS c
    CROSS JOIN evaluation AS e
    WINDOW above AS (ORDER BY c.confidence DESC)
)

SELECT
    min_confidence,
    precision,
    coverage
FROM points
QUALIFY row_number() OVER (PARTITION BY min_confidence < $threshold, floor(coverage * 200) ORDER BY min_confidence) = 1
ORDER BY min_confidence DESC
