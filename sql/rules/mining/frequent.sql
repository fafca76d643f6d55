-- One row per itemset and clade, with the number of proteins that hold it.
CREATE OR REPLACE TABLE itemset_counts AS
SELECT
    h.itemset,
    p.clade,
    sum(p.proteins)::INTEGER AS n_items
FROM holders AS h
INNER JOIN basket_proteins AS p ON h.basket = p.basket
GROUP BY ALL;

-- One row per candidate with enough support.
CREATE OR REPLACE TABLE frequent AS
WITH with_ec AS (
    SELECT
        h.itemset,
        e.clade,
        e.ec,
        sum(e.proteins)::INTEGER AS n
    FROM holders AS h
    INNER JOIN basket_ecs AS e ON h.basket = e.basket
    GROUP BY ALL
)

SELECT
    c.clade,
    i.itemset,
    c.items,
    c.ec,
    w.n,
    k.n_items,
    t.n_ec,
    t.population,
    strength(w.n, k.n_items) AS strength,
    c.subset_strength
FROM candidates AS c
INNER JOIN itemsets AS i ON c.items = i.items
INNER JOIN with_ec AS w ON i.itemset = w.itemset AND c.clade = w.clade AND c.ec = w.ec
INNER JOIN itemset_counts AS k ON i.itemset = k.itemset AND c.clade = k.clade
INNER JOIN totals AS t ON c.clade = t.clade AND c.ec = t.ec
CROSS JOIN settings AS s
WHERE
    w.n >= s.min_n
    AND w.n / t.population >= s.min_support
    AND (c.clade = 1 OR k.n_items >= s.min_evidence);
