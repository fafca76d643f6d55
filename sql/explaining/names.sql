-- One row per reference protein among $protein_ids that has names.
SELECT
    protein_id,
    name,
    organism
FROM member_names
WHERE list_contains($protein_ids, protein_id)
