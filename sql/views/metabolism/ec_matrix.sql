-- One row per batch and complete EC number that ENZYME lists, a pathway needs, the model knows or the batch has.
WITH numbers AS (
    SELECT ec FROM enzymes
    WHERE state = 'active' AND ec NOT LIKE '%-'
    UNION
    SELECT ec FROM pathway_ecs
    WHERE counts
    UNION
    SELECT ec FROM callable_ecs
),

cells AS (
    SELECT
        b.batch,
        numbers.ec
    FROM annotated_batches AS b
    CROSS JOIN numbers
)

SELECT
    coalesce(cells.batch, f.batch) AS batch,
    coalesce(cells.ec, f.ec) AS ec,
    coalesce(f.proteins, if(c.ec IS NULL, NULL, 0)) AS proteins,  -- How many have it; NULL if the model cannot call it.
    CASE
        WHEN f.ec IS NOT NULL THEN 'found'
        WHEN c.ec IS NOT NULL THEN 'absent'
        ELSE 'unknown'
    END AS state  -- found, absent, or unknown (the model cannot call it).
FROM cells
FULL JOIN batch_ecs AS f ON cells.batch = f.batch AND cells.ec = f.ec
LEFT JOIN callable_ecs AS c ON cells.ec = c.ec
