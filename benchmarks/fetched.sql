-- One row per whole protein of the reference, in the layout of UniProt's TSV export.
WITH lineages AS (
    SELECT
        t.taxon_id,
        t.name,
        string_agg(a.taxon_id || ' (' || coalesce(a.rank, 'no rank') || ')', ', ' ORDER BY len(a.lineage)) AS ids,
        string_agg(
            coalesce(a.name, 'unnamed') || ' (' || coalesce(a.rank, 'no rank') || ')', ', ' ORDER BY len(a.lineage)
        ) AS names
    FROM taxa AS t, unnest(t.lineage) AS step (taxon_id)
    INNER JOIN taxa AS a ON step.taxon_id = a.taxon_id
    GROUP BY ALL
),

features AS (
    SELECT
        ordinal,
        kind,
        string_agg(
            if(kind = 'active', 'ACT_SITE ', 'BINDING ') || start || if(stop > start, '..' || stop, '')
            || coalesce(if(kind = 'active', '; /note="', '; /ligand="') || description || '"', ''),
            '; ' ORDER BY start
        ) AS cell
    FROM sites
    WHERE batch = 'reference'
    GROUP BY ALL
),

ecs AS (
    SELECT
        ordinal,
        string_agg(ec, '; ' ORDER BY ec) AS cell
    FROM protein_ecs
    WHERE batch = 'reference'
    GROUP BY ALL
)

SELECT
    p.protein_id AS "Entry",
    'reviewed' AS "Reviewed",
    coalesce(l.name, '') AS "Organism",
    coalesce(p.taxon_id::VARCHAR, '') AS "Organism (ID)",
    coalesce(l.names, '') AS "Taxonomic lineage",
    coalesce(l.ids, '') AS "Taxonomic lineage (Ids)",
    coalesce(ecs.cell, '') AS "EC number",
    coalesce(active.cell, '') AS "Active site",
    coalesce(binding.cell, '') AS "Binding site",
    coalesce(replace(e.entries, ',', ';') || ';', '') AS "InterPro",
    p.sequence AS "Sequence"
FROM proteins AS p
LEFT JOIN lineages AS l ON p.taxon_id = l.taxon_id
LEFT JOIN ecs ON p.ordinal = ecs.ordinal
LEFT JOIN features AS active ON p.ordinal = active.ordinal AND active.kind = 'active'
LEFT JOIN features AS binding ON p.ordinal = binding.ordinal AND binding.kind = 'binding'
LEFT JOIN entry_strings AS e ON p.batch = e.batch AND p.ordinal = e.ordinal
WHERE p.batch = 'reference' AND p.fragment IS NOT TRUE
ORDER BY p.ordinal
