-- One row per EC number that a protein has or may have, under its present number. A call below the variable
-- min_confidence, if that is set, counts as a runner-up.
WITH claims AS (
    SELECT
        run_key,
        ordinal,
        coalesce(ec, lost_ec) AS ec,
        if(status = 'called' AND confidence < getvariable('min_confidence'), 'runner_up', status) AS status,
        confidence,
        lost_site,
        family_id,
        nearest_id
    FROM stored_calls
    WHERE status IN ('called', 'partial', 'site_lost')
    UNION ALL
    SELECT
        c.run_key,
        c.ordinal,
        c.ec,
        'runner_up' AS status,
        c.confidence,
        NULL AS lost_site,
        NULL AS family_id,
        NULL AS nearest_id
    FROM stored_candidates AS c
    ANTI JOIN stored_calls AS s ON c.run_key = s.run_key AND c.ordinal = s.ordinal AND c.ec = coalesce(s.ec, s.lost_ec)
)

SELECT
    p.batch,
    p.protein_id,
    coalesce(r.present_ec, c.ec) AS ec,
    c.status,  -- called, partial, site_lost or runner_up.
    c.confidence,  -- Probability that the EC number is right; for site_lost, before its site was checked.
    c.lost_site,  -- For site_lost, what is substituted or missing, such as H57A or H57 absent.
    c.family_id,
    c.nearest_id,  -- The most similar reference protein; NULL for a runner-up that was never a call.
    p.model_id,
    c.ordinal
FROM claims AS c
INNER JOIN annotated_proteins AS p ON c.run_key = p.run_key AND c.ordinal = p.ordinal
LEFT JOIN present_ecs AS r ON c.ec = r.ec
