-- One row per clade that has enzymes with one EC number and an InterPro entry: how many, and their distinct entries.
WITH members AS (
    SELECT
        interpro,
        unnest(list_intersect(list_prepend(1, lineage), $clades::INTEGER[])) AS clade
    FROM proteins
    WHERE len(ecs) = 1 AND len(interpro) > 0
)

SELECT
    clade,
    count(*) AS enzymes,
    list_unique(flatten(list(interpro))) AS entries
FROM members
GROUP BY clade;
