-- One row per clade, itemset and EC number to count next: one item longer than the last level's, and with every
-- subset of that length frequent and still open to improvement.
CREATE OR REPLACE TABLE candidates AS
WITH improvable AS (
    SELECT
        f.clade,
        f.itemset,
        f.items,
        f.ec,
        greatest(f.strength, f.subset_strength) AS best_strength
    FROM frequent AS f
    CROSS JOIN settings AS s
    -- At best, a superset keeps all n proteins and loses every counterexample.
    WHERE s.keep_redundant OR strength(f.n, f.n) > greatest(f.strength, f.subset_strength)
),

-- A prefix grows by a later item that some basket puts forward together with it.
extensions AS (
    SELECT DISTINCT
        p.itemset,
        p.ec,
        c.item
    FROM proposals AS p
    SEMI JOIN improvable AS i ON p.itemset = i.itemset AND p.ec = i.ec
    INNER JOIN combinable AS c ON p.basket = c.basket AND p.ec = c.ec AND p.item < c.item
),

joined AS (
    SELECT
        e.ec,
        list_append(s.items, e.item) AS items
    FROM extensions AS e
    INNER JOIN itemsets AS s ON e.itemset = s.itemset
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

-- One row per distinct itemset among the candidates, with the last level's itemset that it extends.
CREATE OR REPLACE TABLE itemsets AS
WITH longer AS (
    SELECT DISTINCT items
    FROM candidates
)

SELECT
    (row_number() OVER ())::INTEGER AS itemset,
    longer.items,
    shorter.itemset AS prefix,
    longer.items[-1] AS added
FROM longer
INNER JOIN itemsets AS shorter ON array_pop_back(longer.items) = shorter.items;

-- One row per itemset and basket that holds it.
CREATE OR REPLACE TABLE holders AS
SELECT
    s.itemset,
    h.basket
FROM holders AS h
INNER JOIN basket_items AS b ON h.basket = b.basket
INNER JOIN itemsets AS s ON h.itemset = s.prefix AND b.item = s.added;
