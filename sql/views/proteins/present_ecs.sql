-- One row per EC number that ENZYME has retired, with the number to use today.
WITH RECURSIVE trail AS (
    SELECT
        ec,
        ec AS reached,
        0 AS steps
    FROM enzymes
    WHERE state != 'active'
    UNION ALL
    SELECT
        t.ec,
        e.successors[1] AS reached,
        t.steps + 1 AS steps
    FROM trail AS t
    INNER JOIN enzymes AS e ON t.reached = e.ec
    WHERE e.state = 'transferred' AND len(e.successors) = 1 AND t.steps < 10
),

ends AS (
    SELECT
        ec,
        arg_max(reached, steps) AS reached
    FROM trail
    GROUP BY ec
)

SELECT
    ends.ec,
    CASE coalesce(e.state, 'active')
        WHEN 'active' THEN 'transferred'
        WHEN 'transferred' THEN 'split'
        ELSE 'deleted'
    END AS fate,  -- transferred (to one number), split (into several) or deleted.
    if(coalesce(e.state, 'active') = 'active', ends.reached, NULL) AS present_ec  -- Its one successor.
FROM ends
LEFT JOIN enzymes AS e ON ends.reached = e.ec
