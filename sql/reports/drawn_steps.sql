-- One row per batch in focus and pathway that is the user's own or has a step found. Each step is a list of texts: the
-- EC numbers found, the first genes or else the candidates, the confidence, and the subunits found and missing.
WITH genes AS (
    SELECT
        a.batch,
        coalesce(r.present_ec, a.ec) AS ec,
        a.protein_id || coalesce(' (' || a.gene || ')', '') AS label,
        a.confidence
    FROM annotations AS a
    SEMI JOIN annotated_batches AS b ON a.batch = b.batch
    LEFT JOIN present_ecs AS r ON a.ec = r.ec
    WHERE a.status = 'called'
),

labels AS (
    SELECT
        genes.batch,
        n.pathway_id,
        n.step,
        genes.label,
        -max(genes.confidence) AS rank
    FROM genes
    INNER JOIN pathway_ecs AS n ON genes.ec = n.ec
    WHERE n.counts
    GROUP BY ALL
    UNION ALL
    SELECT
        batch,
        pathway_id,
        step,
        format(
            '{} ({} {})', protein_id, replace(status, '_', ' '),
            coalesce(lost_site, if(status = 'runner_up', format('{:.2f}', confidence), ec))
        ) AS label,
        rank
    FROM pathway_gaps
    WHERE rank <= 3
),

listed AS (
    SELECT
        batch,
        pathway_id,
        step,
        array_to_string(list(label ORDER BY rank, label)[:6], chr(10))
        || if(count(*) > 6, format('{}and {} more', chr(10), count(*) - 6), '') AS labels
    FROM labels
    GROUP BY batch, pathway_id, step
)

SELECT
    s.batch,
    s.pathway_id,
    count(s.proteins) AS found,
    list(
        list_transform(
            [s.found_ecs, listed.labels, format('{:.2f}', s.confidence), s.subunits, s.missing_subunits],
            LAMBDA t: coalesce(t, '')
        ) ORDER BY s.step
    ) AS steps
FROM pathway_steps AS s
LEFT JOIN listed ON s.batch = listed.batch AND s.pathway_id = listed.pathway_id AND s.step = listed.step
GROUP BY s.batch, s.pathway_id
HAVING
    count(s.proteins) > 0 OR s.pathway_id IN (
        SELECT d.pathway_id FROM pathway_definitions AS d
        WHERE d.source != 'UniPathway'
    )
ORDER BY s.batch, s.pathway_id
