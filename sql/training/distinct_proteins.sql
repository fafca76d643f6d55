-- One row per distinct sequence and set of EC numbers: the copy with the most sites, and the clades of all copies.
SELECT
    first(place ORDER BY site_count DESC, place ASC) AS place,
    list_distinct(flatten(list(clades))) AS clades
FROM copies
GROUP BY sequence_hash, ecs
ORDER BY place;
