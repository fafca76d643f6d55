-- One row: how many complete EC numbers the reference's whole, reviewed proteins have in the $clade and outside it.
SELECT
    count(*) FILTER (list_contains(list_prepend(1, t.lineage), $clade)) AS inside,
    count(*) FILTER (NOT list_contains(list_prepend(1, t.lineage), $clade)) AS outside
FROM protein_ecs AS e
INNER JOIN proteins AS p ON e.batch = p.batch AND e.ordinal = p.ordinal
INNER JOIN taxa AS t ON p.taxon_id = t.taxon_id
WHERE e.batch = 'reference' AND e.ec NOT LIKE '%-' AND p.fragment IS NOT TRUE AND p.reviewed IS NOT FALSE
