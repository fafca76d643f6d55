-- One row per protein that might fill a step that was not found: the best three of each status.
WITH suggestive AS (
    SELECT
        pathway_id,
        step,
        ec
    FROM pathway_ecs
    UNION
    SELECT
        pathway_id,
        step,
        regexp_replace(ec, '[^.]+$', '-') AS ec
    FROM pathway_ecs
),

proteins_once AS (
    SELECT
        e.batch,
        s.pathway_id,
        s.step,
        e.protein_id,
        e.ec,
        e.status,
        e.confidence,
        e.lost_site,
        e.ordinal
    FROM step_states AS s
    INNER JOIN suggestive AS n ON s.pathway_id = n.pathway_id AND s.step = n.step
    INNER JOIN ec_evidence AS e ON s.batch = e.batch AND n.ec = e.ec
    WHERE s.state != 'found'
    QUALIFY row_number() OVER (
        PARTITION BY e.batch, s.pathway_id, s.step, e.ordinal ORDER BY e.status = 'partial', e.confidence DESC, e.ec
    ) = 1
),

best AS (
    SELECT *
    FROM proteins_once
    QUALIFY row_number() OVER (PARTITION BY batch, pathway_id, step, status ORDER BY confidence DESC, ordinal) <= 3
)

SELECT
    batch,
    pathway_id,
    step,
    row_number() OVER (
        PARTITION BY batch, pathway_id, step ORDER BY status = 'partial', confidence DESC, ordinal
    ) AS rank,  -- From 1. Partial calls come last, since their confidence is that of a whole class.
    protein_id,
    ec,
    status,  -- runner_up, site_lost, partial, or called (with one of the numbers that the step's was split into).
    confidence,  -- Probability that the EC number is right; for site_lost, before its site was checked.
    lost_site,  -- For site_lost, what is substituted or missing.
    ordinal
FROM best
