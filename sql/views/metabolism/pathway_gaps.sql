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

leaders AS (
    SELECT e.*
    FROM ec_evidence AS e
    SEMI JOIN suggestive AS n ON e.ec = n.ec
    QUALIFY row_number() OVER (PARTITION BY e.batch, e.ec, e.status ORDER BY e.confidence DESC, e.ordinal ASC) <= 3
),

proteins_once AS (
    SELECT
        e.batch,
        n.pathway_id,
        n.step,
        e.protein_id,
        e.ec,
        e.status,
        e.confidence,
        e.lost_site,
        e.ordinal
    FROM leaders AS e
    INNER JOIN suggestive AS n ON e.ec = n.ec
    ANTI JOIN step_states AS s
        ON e.batch = s.batch AND n.pathway_id = s.pathway_id AND n.step = s.step AND s.state = 'found'
    QUALIFY row_number() OVER (
        PARTITION BY e.batch, n.pathway_id, n.step, e.ordinal
        ORDER BY e.status = 'partial' ASC, e.confidence DESC, e.ec ASC
    ) = 1
),

best AS (
    SELECT *
    FROM proteins_once
    QUALIFY row_number() OVER (PARTITION BY batch, pathway_id, step, status ORDER BY confidence DESC, ordinal ASC) <= 3
)

SELECT
    batch,
    pathway_id,
    step,
    row_number() OVER (
        PARTITION BY batch, pathway_id, step ORDER BY status = 'partial' ASC, confidence DESC, ordinal ASC
    ) AS rank,  -- From 1. Partial calls come last, since their confidence is that of a whole class.
    protein_id,
    ec,
    status,  -- runner_up, site_lost, partial, or called (with one of the numbers that the step's was split into).
    confidence,  -- Probability that the EC number is right; for site_lost, before its site was checked.
    lost_site,  -- For site_lost, what is substituted or missing.
    ordinal
FROM best
