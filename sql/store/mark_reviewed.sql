-- Marks the proteins of the batch $batch as reviewed entries.
UPDATE stored_proteins
SET reviewed = TRUE
WHERE batch_key IN (
    SELECT b.batch_key FROM stored_batches AS b
    WHERE b.name = $batch
)
