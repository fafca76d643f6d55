-- One row: how many EC numbers the input gives the batch $batch, and how many of them are complete.
SELECT
    count(*) AS given,
    count(*) FILTER (ec NOT LIKE '%-') AS complete
FROM protein_ecs
WHERE batch = $batch
