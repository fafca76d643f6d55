-- One row per itemset, and basket that may combine all its items for an EC number; with the last of those items.
CREATE OR REPLACE TABLE proposals AS
SELECT
    s.itemset,
    p.basket,
    p.ec,
    c.item
FROM proposals AS p
INNER JOIN combinable AS c ON p.basket = c.basket AND p.ec = c.ec
INNER JOIN itemsets AS s ON p.itemset = s.prefix AND c.item = s.added;
