-- One row per batch and step of a pathway, without the subunits that pathway_steps adds.
WITH needs AS (
    SELECT
        pathway_id,
        step,
        coalesce(
            string_agg(ec, ';' ORDER BY basis = 'reaction', ec) FILTER (counts), string_agg(ec, ';' ORDER BY ec)
        ) AS ecs,
        bool_or(counts AND callable) AS callable
    FROM pathway_ecs
    GROUP BY pathway_id, step
),

made AS (
    SELECT
        b.batch,
        n.pathway_id,
        n.step,
        list_sort(list(b.ec)) AS ecs,
        list_sort(list_distinct(flatten(list(b.protein_ids)))) AS protein_ids,
        max(b.confidence) AS confidence
    FROM batch_ecs AS b
    INNER JOIN pathway_ecs AS n ON b.ec = n.ec
    WHERE n.counts
    GROUP BY b.batch, n.pathway_id, n.step
)

SELECT
    b.batch,
    d.pathway_id,
    d.pathway,
    d.step,
    d.step_name,
    needs.ecs,  -- The step's alternative EC numbers today, joined by ;.
    CASE
        WHEN made.step IS NOT NULL THEN 'found'
        WHEN needs.callable THEN 'absent'
        ELSE 'unknown'
    END AS state,  -- found, absent, or unknown (the model can call none of its numbers).
    array_to_string(made.ecs, ';') AS found_ecs,  -- Those that are called.
    array_to_string(made.protein_ids, ';') AS proteins,  -- Ids of the proteins that have them, joined by ;.
    made.confidence,  -- Confidence of the surest of those calls.
    d.part_of
FROM annotated_batches AS b
CROSS JOIN pathway_definitions AS d
LEFT JOIN needs ON d.pathway_id = needs.pathway_id AND d.step = needs.step
LEFT JOIN made ON b.batch = made.batch AND d.pathway_id = made.pathway_id AND d.step = made.step
