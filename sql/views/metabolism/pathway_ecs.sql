-- One row per step of a pathway and present EC number that bears on it.
WITH given AS (
    SELECT
        pathway_id,
        step,
        unnest(given_ecs) AS ec
    FROM pathway_definitions
),

masters AS (
    SELECT
        rhea_id,
        unnest([rhea_id, left_to_right, right_to_left, bidirectional]) AS directed_id
    FROM rhea_directions
    UNION
    SELECT
        rhea_id,
        directed_id
    FROM rhea_links
),

numbers AS (
    SELECT
        given.pathway_id,
        given.step,
        coalesce(f.ec, given.ec) AS ec,
        CASE
            WHEN given.ec LIKE '%-' THEN 'class'
            WHEN f.split THEN 'split'
            WHEN f.ec IS NOT NULL THEN 'renumbered'
            ELSE 'given'
        END AS basis
    FROM given
    LEFT JOIN former_ecs AS f ON given.ec = f.former_ec
    UNION ALL
    SELECT
        d.pathway_id,
        d.step,
        r.ec,
        'reaction' AS basis
    FROM pathway_definitions AS d
    INNER JOIN masters ON d.rhea_id = masters.directed_id
    INNER JOIN ec_reactions AS r ON masters.rhea_id = r.rhea_id
),

best AS (
    SELECT
        pathway_id,
        step,
        ec,
        arg_min(basis, list_position(['given', 'renumbered', 'reaction', 'split', 'class'], basis)) AS basis
    FROM numbers
    GROUP BY pathway_id, step, ec
)

SELECT
    best.pathway_id,
    best.step,
    best.ec,
    best.basis,  -- given, renumbered, reaction (Rhea has it for the step's), split (from the given one) or class.
    best.basis NOT IN ('split', 'class') AS counts,  -- Whether a call of it makes the step. Else it only suggests it.
    c.ec IS NOT NULL AS callable  -- Whether the model can call it.
FROM best
LEFT JOIN callable_ecs AS c ON best.ec = c.ec
