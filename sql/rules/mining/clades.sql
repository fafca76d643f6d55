-- One row per protein that counts.
CREATE VIEW counted AS
SELECT
    coalesce(items, []) AS items,
    coalesce(ecs, []) AS ecs,
    coalesce(lineage, []) AS lineage,
    list_filter(coalesce(items, []), LAMBDA item: starts_with(item, 'IPR')) AS entries
FROM transactions
WHERE list_unique(ecs) = 1 OR NOT (SELECT s.single_ec_enzymes_only FROM settings AS s);

-- One row per clade to mine: all organisms, the paper's five, and each large taxon of a main rank
-- that is not nearly the same proteins as the large taxon above it.
CREATE TABLE clades AS
WITH lineages AS (
    SELECT
        list_prepend(1, list_filter(lineage, LAMBDA taxon: taxon != 1)) AS lineage,
        count(*) AS proteins
    FROM counted
    WHERE len(entries) > 0
    GROUP BY ALL
),

paths AS (
    SELECT
        proteins,
        lineage,
        unnest(lineage) AS clade,
        generate_subscripts(lineage, 1) AS depth
    FROM lineages
),

sizes AS (
    SELECT
        clade,
        sum(proteins)::INTEGER AS population,
        max(list_slice(lineage, 1, depth - 1)) AS ancestors
    FROM paths
    GROUP BY clade
),

large AS (
    SELECT
        z.clade,
        z.population,
        z.ancestors
    FROM sizes AS z
    CROSS JOIN settings AS s
    LEFT JOIN taxa AS t ON z.clade = t.taxon_id
    WHERE z.clade = 1 OR (
        z.population >= greatest(s.min_clade_size, s.min_clade_share * (SELECT sum(l.proteins) FROM lineages AS l))
        AND (t.rank IS NULL OR t.rank IN ('superkingdom', 'domain', 'kingdom', 'phylum', 'class', 'order'))
    )
),

distinctive AS (
    SELECT below.clade
    FROM large AS below
    INNER JOIN large AS above ON list_contains(below.ancestors, above.clade)
    GROUP BY below.clade, below.population
    HAVING below.population <= 0.8 * min(above.population)
)

SELECT
    z.clade,
    if(z.clade = 1, 'all organisms', t.name) AS name,
    z.population,
    z.ancestors
FROM sizes AS z
CROSS JOIN settings AS s
LEFT JOIN taxa AS t ON z.clade = t.taxon_id
WHERE z.clade = 1 OR list_contains(s.paper_clades, z.clade) OR z.clade IN (SELECT d.clade FROM distinctive AS d);
