-- One row: the scores of the batch in focus.
SELECT * EXCLUDE (batch)  -- noqa: AM04
FROM evaluation
