-- One row per batch among $batches that has proteins of no known taxon.
SELECT DISTINCT batch
FROM proteins
WHERE list_contains($batches, batch) AND taxon_id IS NULL
ORDER BY batch
