-- One row per run that a batch keeps: the one that has just finished, and at most one before it.
UPDATE runs
SET state = if(run_key = $run_key, 'current', 'previous')
WHERE batch_key = $batch_key
