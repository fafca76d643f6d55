-- One row per batch in focus and pathway, of all or of $pathway_ids.
SELECT * EXCLUDE (part_of)  -- noqa: AM04
FROM pathways
WHERE coalesce(list_contains($pathway_ids::VARCHAR[], pathway_id), TRUE)
ORDER BY list_position($batches, batch), pathway_id
