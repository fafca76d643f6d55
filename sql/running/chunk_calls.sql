-- One row per stored call in a range of a run's ordinals, with `row` as its protein's place in the range.
SELECT
    * EXCLUDE (run_key, ordinal),  -- noqa: AM04
    (ordinal - $low)::INTEGER AS row
FROM stored_calls
WHERE run_key = $run_key AND ordinal >= $low AND ordinal < $high
