-- One row per batch and step of a pathway, with the proteins that make the step.
WITH complexes AS (
    SELECT
        b.batch,
        n.pathway_id,
        n.step,
        list_sort(list_distinct(flatten(list(b.subunits)))) AS subunits,
        list_sort(list_distinct(flatten(list(b.missing_subunits)))) AS missing_subunits
    FROM batch_subunits AS b
    INNER JOIN pathway_ecs AS n ON b.ec = n.ec
    WHERE n.counts
    GROUP BY b.batch, n.pathway_id, n.step
)

SELECT
    s.batch,
    s.pathway_id,
    s.pathway,
    s.step,
    s.step_name,
    s.ecs,  -- The step's alternative EC numbers today, joined by ;.
    s.state,  -- found, absent, or unknown (the model can call none of its numbers).
    s.found_ecs,  -- Those that are called.
    s.proteins,  -- Ids of the proteins that have them, joined by ;.
    s.confidence,  -- Confidence of the surest of those calls.
    array_to_string(c.subunits, ';') AS subunits,  -- The subunits among those proteins, where the reference names any.
    nullif(array_to_string(c.missing_subunits, ';'), '') AS missing_subunits,  -- Their usual partners without a call.
    s.part_of
FROM step_states AS s
LEFT JOIN complexes AS c ON s.batch = c.batch AND s.pathway_id = c.pathway_id AND s.step = c.step
