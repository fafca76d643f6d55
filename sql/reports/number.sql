-- One row: what is known of the EC number or class $ec.
WITH known AS (
    SELECT ec FROM enzymes
    UNION ALL
    SELECT ec FROM callable_ecs
    UNION ALL
    SELECT ec FROM pathway_ecs
)

SELECT
    (
        SELECT p.fate FROM present_ecs AS p
        WHERE p.ec = $ec
    ) AS state,
    (
        SELECT list(DISTINCT f.ec ORDER BY f.ec) FROM former_ecs AS f
        WHERE f.former_ec = $ec
    ) AS successors,
    EXISTS (
        SELECT 1 FROM enzymes AS e
        WHERE e.ec NOT LIKE '%-'
    ) AND NOT EXISTS (
        SELECT 1 FROM known
        WHERE starts_with(known.ec || '.', split_part($ec || '.', '-', 1))
    ) AS is_unknown
