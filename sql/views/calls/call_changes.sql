-- One row per protein whose EC numbers or status differ from those of the batch's previous annotation.
WITH outcomes AS (
    SELECT
        r.batch_key,
        r.state,
        r.model_id,
        c.ordinal,
        string_agg(c.ec, ';' ORDER BY c.ec) AS ecs,
        string_agg(DISTINCT c.status, ';' ORDER BY c.status) AS status,
        max(c.confidence) FILTER (c.ec IS NOT NULL) AS confidence
    FROM stored_calls AS c
    INNER JOIN runs AS r ON c.run_key = r.run_key
    INNER JOIN runs AS earlier ON r.batch_key = earlier.batch_key AND earlier.state = 'previous'
    WHERE r.state != 'running'
    GROUP BY r.batch_key, r.state, r.model_id, c.ordinal
)

SELECT
    b.name AS batch,
    p.protein_id,
    CASE
        WHEN coalesce(was.ecs, '') = coalesce(now.ecs, '') THEN 'status'
        WHEN was.ecs IS NULL THEN 'gained'
        WHEN now.ecs IS NULL THEN 'lost'
        ELSE 'changed'
    END AS change,  -- gained (had no EC number), lost (has none now), changed, or status (only that differs).
    was.ecs AS previous_ec,  -- EC numbers before, joined by ;.
    now.ecs AS ec,  -- EC numbers now, joined by ;.
    was.status AS previous_status,  -- Statuses before, joined by ;.
    now.status,  -- Statuses now, joined by ;.
    was.confidence AS previous_confidence,  -- Highest confidence of a call before.
    now.confidence,  -- Highest confidence of a call now.
    was.model_id AS previous_model_id,  -- Id of the model before.
    now.model_id,
    now.ordinal
FROM outcomes AS now
INNER JOIN outcomes AS was ON now.batch_key = was.batch_key AND now.ordinal = was.ordinal
INNER JOIN stored_batches AS b ON now.batch_key = b.batch_key
INNER JOIN stored_proteins AS p ON now.batch_key = p.batch_key AND now.ordinal = p.ordinal
WHERE
    now.state = 'current' AND was.state = 'previous' AND b.state = 'ready'
    AND (coalesce(was.ecs, '') != coalesce(now.ecs, '') OR was.status != now.status)
