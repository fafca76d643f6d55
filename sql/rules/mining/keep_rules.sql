-- One row per frequent candidate of this level that is confident enough and stronger than each of its subsets.
INSERT INTO found_rules
WITH kept AS (
    SELECT f.*
    FROM frequent AS f
    CROSS JOIN settings AS s
    WHERE f.n / f.n_items >= s.min_confidence AND (s.keep_redundant OR f.strength > f.subset_strength)
),

members AS (
    SELECT
        itemset,
        unnest(items) AS item
    FROM itemsets
    WHERE itemset IN (SELECT kept.itemset FROM kept)
),

named AS (
    SELECT
        m.itemset,
        list_sort(list(i.name)) AS items,
        arg_min(i.name, i.item) AS rarest_item,
        CASE WHEN bool_and(i.is_entry) THEN 'interpro' WHEN bool_or(i.is_entry) THEN 'mixed' ELSE 'motif' END AS kind
    FROM members AS m
    INNER JOIN items AS i ON m.item = i.item
    GROUP BY m.itemset
),

superseding AS (
    SELECT
        k.itemset,
        above.clade,
        list_sort(list(k.clade)) AS subclades
    FROM itemset_counts AS k
    INNER JOIN clades AS below ON k.clade = below.clade
    INNER JOIN clades AS above ON list_contains(below.ancestors, above.clade)
    INNER JOIN settings AS s ON k.n_items >= s.min_evidence
    GROUP BY ALL
)

SELECT
    kept.clade,
    named.items,
    kept.ec,
    named.kind,
    kept.n,
    kept.n_items,
    kept.n_ec,
    kept.population,
    named.rarest_item,
    coalesce(superseding.subclades, []) AS superseded_in
FROM kept
INNER JOIN named ON kept.itemset = named.itemset
-- Only InterPro rules are mined per clade, so only they can be superseded.
LEFT JOIN superseding
    ON kept.itemset = superseding.itemset AND kept.clade = superseding.clade AND named.kind = 'interpro'
WHERE list_contains((SELECT any_value(p.rule_kinds) FROM population AS p), named.kind);
