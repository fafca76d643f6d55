-- One row per group of proteins with InterPro entries that have the same items, EC numbers and clades.
CREATE OR REPLACE TABLE population AS
WITH mined AS (
    SELECT list(clade) AS clades
    FROM clades
)

SELECT
    if(s.motif_items, c.items, c.entries) AS items,
    c.ecs,
    list_sort(list_intersect(list_prepend(1, c.lineage), mined.clades)) AS clades,
    ['interpro', 'mixed'] AS rule_kinds,
    count(*) AS proteins
FROM counted AS c
CROSS JOIN mined
CROSS JOIN settings AS s
WHERE len(c.entries) > 0
GROUP BY ALL;
