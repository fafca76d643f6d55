-- One row per protein of the batch $batch in the clade $clade that has a single EC number and InterPro entries.
-- Entries of the $ignored_types are left out, and so is an entry's parent beside the entry itself.
WITH hits AS (
    SELECT DISTINCT
        h.ordinal,
        h.interpro_id
    FROM interpro_hits AS h
    LEFT JOIN interpro_entries AS e ON h.interpro_id = e.interpro_id
    WHERE h.batch = $batch AND NOT coalesce(list_contains($ignored_types, e.type), FALSE)
),

parents AS (
    SELECT
        hits.ordinal,
        tree.parent_id
    FROM hits
    INNER JOIN interpro_parents AS tree ON hits.interpro_id = tree.interpro_id
),

single_ecs AS (
    SELECT
        ordinal,
        min(ec) AS ec
    FROM protein_ecs
    WHERE batch = $batch
    GROUP BY ordinal
    HAVING count(DISTINCT ec) = 1
)

SELECT
    list(hits.interpro_id ORDER BY hits.interpro_id) AS entries,
    single_ecs.ec
FROM hits
ANTI JOIN parents ON hits.ordinal = parents.ordinal AND hits.interpro_id = parents.parent_id
INNER JOIN single_ecs ON hits.ordinal = single_ecs.ordinal
INNER JOIN proteins AS p ON hits.ordinal = p.ordinal
LEFT JOIN taxa AS t ON p.taxon_id = t.taxon_id
WHERE p.batch = $batch AND ($clade = 1 OR list_contains(t.lineage, $clade))
GROUP BY hits.ordinal, single_ecs.ec
ORDER BY hits.ordinal
