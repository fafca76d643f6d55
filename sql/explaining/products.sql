-- One row per stored call of the model $model_id on the protein $protein_id of the batch $batch.
SELECT
    ec,
    product,
    gene
FROM annotations
WHERE batch = $batch AND protein_id = $protein_id AND model_id = $model_id AND ec IS NOT NULL
