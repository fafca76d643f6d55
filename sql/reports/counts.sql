-- One row per bar or figure in the summary of $batches. A protein counts under its best status.
WITH calls AS (
    SELECT
        batch,
        ordinal,
        status,
        ec,
        confidence,
        list_position(['called', 'partial', 'site_lost', 'no_call', 'skipped'], status) AS status_rank
    FROM annotations
    WHERE list_contains($batches, batch)
),

best_statuses AS (
    SELECT arg_min(status, status_rank) AS status
    FROM calls
    GROUP BY batch, ordinal
),

labels AS (
    SELECT
        'status' AS kind,
        status AS label
    FROM best_statuses
    UNION ALL
    SELECT
        unnest(['rows', 'class', 'confidence', 'ec']) AS kind,
        unnest([
            status,
            ec[1],
            if(ec IS NULL, NULL, least(floor(confidence * 20), 19)::INTEGER::VARCHAR),
            if(status = 'called', ec, NULL)
        ]) AS label
    FROM calls
)

SELECT
    kind,
    label,
    count(*) AS count
FROM labels
WHERE label IS NOT NULL
GROUP BY kind, label
