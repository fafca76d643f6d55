-- One row per stored taxon, with its parent.
SELECT
    taxon_id,
    name,
    rank,
    lineage[-2] AS parent,
    lineage_names
FROM taxa
ORDER BY taxon_id
