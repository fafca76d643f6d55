-- One row per mixed rule that is no stronger than a motif rule among its subsets. Motif rules have a population
-- of their own, so only now can the two be compared.
CREATE TABLE redundant_rules AS
WITH mixed AS (
    SELECT
        items,
        ec,
        strength(n, n_items) AS strength,
        unnest(items) AS item
    FROM found_rules
    WHERE kind = 'mixed' AND NOT (SELECT s.keep_redundant FROM settings AS s)
)

SELECT
    mixed.items,
    mixed.ec
FROM mixed
INNER JOIN found_rules AS motif ON mixed.ec = motif.ec AND mixed.item = motif.rarest_item
WHERE
    motif.kind = 'motif'
    AND strength(motif.n, motif.n_items) >= mixed.strength
    AND list_has_all(mixed.items, motif.items);

DELETE FROM found_rules
USING redundant_rules
WHERE found_rules.items = redundant_rules.items AND found_rules.ec = redundant_rules.ec;

-- One row per list of items that a rule has or begins with.
CREATE TABLE prefixes AS
WITH cut AS (
    SELECT DISTINCT list_slice(items, 1, unnest(range(1, len(items) + 1))) AS items
    FROM found_rules
)

SELECT
    (row_number() OVER (ORDER BY items) - 1)::INTEGER AS itemset_key,
    items
FROM cut;

-- One row per itemset, as in the table of this name.
CREATE VIEW rule_itemsets AS
WITH linked AS (
    SELECT
        whole.itemset_key,
        prefix.itemset_key AS prefix_key,
        whole.items[-1] AS item
    FROM prefixes AS whole
    LEFT JOIN prefixes AS prefix ON array_pop_back(whole.items) = prefix.items
)

SELECT
    linked.itemset_key,
    linked.prefix_key,
    linked.item,
    coalesce(linked.itemset_key IN (SELECT longer.prefix_key FROM linked AS longer), FALSE) AS is_prefix
FROM linked
ORDER BY linked.itemset_key;

-- One row per rule, as in the table of this name: the strongest first, then the shortest.
CREATE VIEW stored_rules AS
SELECT
    (row_number() OVER (ORDER BY -strength(r.n, r.n_items), len(r.items), p.itemset_key, r.ec, r.clade) - 1)::INTEGER
        AS rule_key,
    r.clade,
    r.items,
    r.ec,
    r.kind,
    r.n,
    r.n_items,
    r.n_ec,
    r.population,
    r.rarest_item,
    r.superseded_in,
    p.itemset_key
FROM found_rules AS r
INNER JOIN prefixes AS p ON r.items = p.items
ORDER BY rule_key;

-- One row per clade, as in the table of this name.
CREATE VIEW rule_clades AS
SELECT
    clade,
    name,
    population
FROM clades
ORDER BY clade;
