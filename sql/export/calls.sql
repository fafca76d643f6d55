-- One row per row of `annotations` in the batch $batch, in the order in which `annotate` writes them.
SELECT *
FROM annotations
WHERE batch = $batch
ORDER BY ordinal ASC, confidence DESC NULLS LAST, ec ASC
