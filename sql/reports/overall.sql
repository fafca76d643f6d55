-- One row per batch in focus that can be scored.
SELECT *  -- noqa: AM04
FROM evaluation
