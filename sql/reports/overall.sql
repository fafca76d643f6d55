-- One row: the scores of the batch in focus.
SELECT * EXCLUDE (batch)
FROM evaluation
