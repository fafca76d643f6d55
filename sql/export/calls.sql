-- One row per row of `annotations` in a range of the batch $batch, in the order in which `annotate` writes them.
SELECT *  -- noqa: AM04
FROM annotations
WHERE batch = $batch AND ordinal >= $low AND ordinal < $high
ORDER BY ordinal ASC, confidence DESC NULLS LAST, ec ASC
