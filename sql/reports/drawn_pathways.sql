-- One row per pathway that is the user's own or has a step found in any batch in focus, the best established first.
WITH totals AS (
    SELECT
        pathway_id,
        avg(completeness) AS completeness
    FROM pathways
    GROUP BY pathway_id
),

needs AS (
    SELECT
        pathway_id,
        step,
        min(ecs) AS ecs,
        bool_or(state = 'unknown') AS unknown
    FROM step_states
    GROUP BY pathway_id, step
)

SELECT
    d.pathway_id AS id,
    any_value(d.pathway) AS name,
    any_value(d.part_of) AS part_of,
    bool_or(d.source != 'UniPathway') AS is_own,
    count(*) FILTER (needs.unknown) AS unknown,
    list({ 'step': d.step, 'name': d.step_name, 'ecs': needs.ecs, 'unknown': needs.unknown } ORDER BY d.step) AS steps
FROM pathway_definitions AS d
INNER JOIN totals ON d.pathway_id = totals.pathway_id
INNER JOIN needs ON d.pathway_id = needs.pathway_id AND d.step = needs.step
WHERE totals.completeness > 0 OR d.source != 'UniPathway'
GROUP BY d.pathway_id
ORDER BY is_own DESC, count(*) > 1 DESC, any_value(totals.completeness) DESC, count(*) DESC, d.pathway_id ASC
