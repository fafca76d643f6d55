-- One row per clade: how the predictions fare on its enzymes with one EC number, and how many non-enzymes they call.
-- The paper's "confidence" is the lower Wilson bound of precision, at z = 1.96.
WITH judged AS (
    SELECT
        t.ordinal,
        count(*) AS made,
        count_if(list_contains(t.ecs, p.ec)) AS correct
    FROM proteins AS t
    INNER JOIN predictions AS p ON t.ordinal = p.ordinal
    GROUP BY t.ordinal
),

members AS (
    SELECT
        ordinal,
        len(ecs) = 1 AS is_enzyme,
        unnest(list_intersect(list_prepend(1, lineage), $clades::INTEGER[])) AS clade
    FROM proteins
    WHERE len(ecs) <= 1 AND len(interpro) > 0
),

totals AS (
    SELECT
        m.clade,
        count_if(m.is_enzyme) AS enzymes,
        count_if(m.is_enzyme AND j.made IS NOT NULL) AS covered,
        sum(j.made) FILTER (WHERE m.is_enzyme) AS n,
        sum(j.correct) FILTER (WHERE m.is_enzyme) AS correct,
        count_if(NOT m.is_enzyme) AS non_enzymes,
        count_if(NOT m.is_enzyme AND j.made IS NOT NULL) AS miscalled
    FROM members AS m
    LEFT JOIN judged AS j ON m.ordinal = j.ordinal
    GROUP BY m.clade
)

SELECT
    clade,
    if(n >= $min_judged::INTEGER, correct / n, NULL) AS precision,
    if(
        n >= $min_judged::INTEGER,
        (correct + 1.96 * 1.96 / 2 - 1.96 * sqrt(correct * (n - correct) / n + 1.96 * 1.96 / 4)) / (n + 1.96 * 1.96),
        NULL
    ) AS confidence,
    if(enzymes >= $min_judged::INTEGER, covered / enzymes, NULL) AS coverage,
    if(non_enzymes >= $min_judged::INTEGER, miscalled / non_enzymes, NULL) AS non_enzymes_called
FROM totals;
