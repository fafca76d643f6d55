-- One row, for a file that is said to hold non-enzymes, provided that $ids is NULL or names one of its proteins.
UPDATE stored_sources
SET format = format || ' of non-enzymes'
WHERE batch_key = $batch_key AND source_key = $source_key AND (
    $ids::VARCHAR[] IS NULL OR EXISTS (
        SELECT 1
        FROM stored_proteins AS p, unnest([p.protein_id, split_part(p.protein_id, '|', 2)]) AS known (id)
        INNER JOIN unnest($ids::VARCHAR[]) AS named (id) ON known.id = named.id
        WHERE p.batch_key = $batch_key AND p.source_key = $source_key
    )
)
