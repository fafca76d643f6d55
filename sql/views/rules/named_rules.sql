-- One row per rule, with its items as a list and with names where the vocabularies are loaded.
WITH members AS (
    SELECT
        rule_key,
        unnest(items) AS item
    FROM stored_rules
),

item_names AS (
    SELECT
        m.rule_key,
        list(m.item ORDER BY m.item) AS items,
        list(coalesce(e.name, g.site_group, m.item) ORDER BY m.item) AS item_names
    FROM members AS m
    LEFT JOIN interpro_entries AS e ON m.item = e.interpro_id
    LEFT JOIN site_groups AS g ON m.item = g.site_group_id
    GROUP BY m.rule_key
)

SELECT
    r.rule_id,
    r.kind,  -- interpro, motif or mixed.
    r.clade,  -- Taxon id of the clade; 1 is all organisms.
    c.name AS clade_name,  -- Name of the clade.
    i.items,  -- The items, sorted.
    i.item_names,  -- For each item, its name, or else its id.
    r.ec,
    e.name AS ec_name,
    r.n,  -- Proteins with all the items and the EC number.
    r.n_items,  -- Proteins with all the items.
    r.support,  -- n as a fraction of the population.
    r.confidence,  -- n as a fraction of n_items.
    r.lift  -- Confidence over the EC number's share of the population.
FROM rules AS r
INNER JOIN item_names AS i ON r.rule_id = 'R' || i.rule_key
LEFT JOIN rule_clades AS c ON r.clade = c.clade
LEFT JOIN enzymes AS e ON r.ec = e.ec
