-- One row per batch. An unfinished one, which the other views hide, may share its name with the one it will replace.
WITH sizes AS (
    SELECT
        batch_key,
        count(*) AS proteins
    FROM stored_proteins
    GROUP BY batch_key
),

sources AS (
    SELECT
        batch_key,
        list(location ORDER BY source_key) AS locations,
        string_agg(DISTINCT release, ', ' ORDER BY release) AS releases
    FROM stored_sources
    GROUP BY batch_key
),

given AS (
    SELECT
        batch_key,
        count(DISTINCT ordinal) AS proteins
    FROM stored_ecs
    GROUP BY batch_key
),

called AS (
    SELECT
        run_key,
        count(DISTINCT ordinal) AS proteins
    FROM stored_calls
    WHERE ec IS NOT NULL
    GROUP BY run_key
)

SELECT
    b.name AS batch,
    CASE
        WHEN b.state != 'ready' THEN 'unfinished'
        WHEN running.run_key IS NOT NULL THEN 'interrupted'
        WHEN finished.run_key IS NULL THEN 'loaded'
        WHEN m.is_current THEN 'annotated'
        ELSE 'outdated'
    END AS state,  -- loaded, annotated, outdated (by a newer model), interrupted (in annotating it) or unfinished.
    coalesce(sizes.proteins, 0) AS proteins,  -- How many proteins it holds; so far, if it is unfinished.
    coalesce(given.proteins, 0) AS with_ec,  -- How many the input gives an EC number.
    finished.model_id,  -- Id of the model that made its calls.
    b.taxon_id,  -- Taxon given for the whole batch.
    sources.locations AS sources,  -- The files or addresses that it came from.
    sources.releases,  -- Their releases, where known.
    b.loaded_at,  -- When it was loaded.
    if(finished.run_key IS NULL, NULL, coalesce(called.proteins, 0)) AS called  -- How many have a call, even partial.
FROM stored_batches AS b
LEFT JOIN sizes ON b.batch_key = sizes.batch_key
LEFT JOIN given ON b.batch_key = given.batch_key
LEFT JOIN sources ON b.batch_key = sources.batch_key
LEFT JOIN runs AS finished ON b.batch_key = finished.batch_key AND finished.state = 'current'
LEFT JOIN runs AS running ON b.batch_key = running.batch_key AND running.state = 'running'
LEFT JOIN called ON finished.run_key = called.run_key
LEFT JOIN models AS m ON finished.model_id = m.model_id
