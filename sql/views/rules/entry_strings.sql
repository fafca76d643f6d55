-- One row per protein with InterPro entries, with those entries as one string.
SELECT
    batch,
    protein_id,
    array_to_string(list_sort(list_distinct(list(interpro_id))), ',') AS entries,  -- Sorted and joined by commas.
    ordinal
FROM interpro_hits
GROUP BY batch, protein_id, ordinal
