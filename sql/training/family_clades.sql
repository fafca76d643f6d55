-- One row per family, with the broad clades that its members come from.
SELECT
    family_id,
    list_sort(list_distinct(flatten(list(clades)))) AS clades
FROM members
GROUP BY family_id
ORDER BY family_id;
