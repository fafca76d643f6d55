-- One row per batch among $batches whose input gives EC numbers, with how many of them are complete.
SELECT
    batch,
    count(*) FILTER (ec NOT LIKE '%-') AS complete
FROM protein_ecs
WHERE list_contains($batches, batch)
GROUP BY batch
