-- One row per clade, itemset and EC number to count next: one item longer than the last level's, and with every
-- subset of that length frequent and still open to improvement.
CREATE OR REPLACE TABLE candidates AS
WITH improvable AS (
    SELECT
        f.clade,
        f.items,
        f.ec,
        greatest(f.strength, f.subset_strength) AS best_strength
    FROM frequent AS f
    CROSS JOIN settings AS s
    -- At best, a superset keeps all n proteins and loses every counterexample.
    WHERE s.keep_redundant OR f.n / (f.n + 1) > greatest(f.strength, f.subset_strength)
),

prefixes AS (
    SELECT DISTINCT
        items,
        ec
    FROM improvable
),

combinable_by_item AS (
    SELECT
        ec,
        items,
        unnest(items) AS item
    FROM combinable
),

extensions AS (
    SELECT
        p.ec,
        p.items AS prefix,
        unnest(list_slice(c.items, list_position(c.items, p.items[-1]) + 1, -1)) AS added
    FROM prefixes AS p
    INNER JOIN combinable_by_item AS c ON p.ec = c.ec AND p.items[1] = c.item
    WHERE list_has_all(c.items, p.items)
),

joined AS (
    SELECT DISTINCT
        ec,
        list_append(prefix, added) AS items
    FROM extensions
),

subsets AS (
    SELECT
        ec,
        items,
        unnest(list_transform(items, LAMBDA gone: list_filter(items, LAMBDA item: item != gone))) AS subset
    FROM joined
)

SELECT
    i.clade,
    s.items,
    s.ec,
    max(i.best_strength) AS subset_strength
FROM subsets AS s
INNER JOIN improvable AS i ON s.ec = i.ec AND s.subset = i.items
GROUP BY i.clade, s.items, s.ec
HAVING count(*) = len(s.items);
