-- One row, if any protein id is in two of $batches: that id and those two.
SELECT
    protein_id,
    min(batch) AS first_batch,
    max(batch) AS second_batch
FROM proteins
WHERE list_contains($batches, batch)
GROUP BY protein_id
HAVING min(batch) != max(batch)
ORDER BY protein_id
LIMIT 1
