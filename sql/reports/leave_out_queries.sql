-- One row per protein to score: all of the batch $batch or, given a $clade, its whole and reviewed proteins there.
WITH entries AS (
    SELECT
        ordinal,
        list(DISTINCT interpro_id ORDER BY interpro_id) AS interpro
    FROM interpro_hits
    WHERE batch = $batch
    GROUP BY ordinal
)

SELECT
    p.batch,
    p.protein_id,
    p.ordinal,
    p.sequence,
    entries.interpro,
    t.lineage,
    p.fragment
FROM proteins AS p
LEFT JOIN entries ON p.ordinal = entries.ordinal
LEFT JOIN taxa AS t ON p.taxon_id = t.taxon_id
WHERE
    p.batch = $batch
    AND (
        $clade::INTEGER IS NULL
        OR (
            list_contains(t.lineage, $clade::INTEGER)
            AND p.fragment IS NOT TRUE AND p.reviewed IS NOT FALSE
        )
    )
