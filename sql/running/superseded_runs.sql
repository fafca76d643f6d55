-- One row per run of a batch that the finished run $run_key makes useless. The batch's last calls are kept to show
-- what changed, unless this run only repeats them: then the ones before those stay.
WITH repeated AS (
    SELECT old.run_key
    FROM runs AS new
    INNER JOIN runs AS old
        ON
            new.batch_key = old.batch_key AND old.state = 'current'
            AND new.model_id = old.model_id AND new.rmotif_version = old.rmotif_version
            AND new.vocabulary = old.vocabulary AND coalesce(new.taxon_id, 0) = coalesce(old.taxon_id, 0)
            AND new.fast = old.fast AND new.fragments = old.fragments
    WHERE new.run_key = $run_key  -- noqa: RF02
),

kept AS (
    SELECT r.run_key
    FROM runs AS r
    ANTI JOIN repeated ON r.run_key = repeated.run_key
    WHERE r.batch_key = $batch_key AND r.state != 'running'  -- noqa: RF02
    ORDER BY r.run_key DESC
    LIMIT 1
)

SELECT r.run_key
FROM runs AS r
ANTI JOIN kept ON r.run_key = kept.run_key
WHERE r.batch_key = $batch_key AND r.run_key != $run_key  -- noqa: RF02
