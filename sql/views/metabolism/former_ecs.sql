-- One row per EC number in use and retired number that leads to it.
WITH RECURSIVE trail AS (
    SELECT
        ec AS former_ec,
        ec,
        FALSE AS split
    FROM enzymes
    WHERE state = 'transferred'
    UNION
    SELECT
        t.former_ec,
        unnest(e.successors) AS ec,
        t.split OR len(e.successors) > 1 AS split
    FROM trail AS t
    INNER JOIN enzymes AS e ON t.ec = e.ec
)

SELECT
    t.ec,
    t.former_ec,  -- The retired number.
    t.split  -- Whether it went to several numbers, and so is no synonym of any.
FROM trail AS t
LEFT JOIN enzymes AS e ON t.ec = e.ec
WHERE coalesce(e.state, 'active') = 'active'
