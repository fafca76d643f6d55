-- One row per clade, single item and EC number to count. Motif items are counted for all organisms only.
CREATE OR REPLACE TABLE candidates AS
WITH nominated AS (
    SELECT DISTINCT
        item,
        ec
    FROM nominations
)

SELECT
    t.clade,
    [n.item] AS items,
    n.ec,
    0::DOUBLE AS subset_strength
FROM nominated AS n
INNER JOIN items AS i ON n.item = i.item
INNER JOIN totals AS t ON n.ec = t.ec
WHERE i.is_entry OR t.clade = 1;

-- One row per distinct itemset among the candidates.
CREATE OR REPLACE TABLE itemsets AS
SELECT DISTINCT
    items[1] AS itemset,
    items
FROM candidates;

-- One row per itemset and basket that holds it.
CREATE OR REPLACE TABLE holders AS
SELECT
    s.itemset,
    b.basket
FROM itemsets AS s
INNER JOIN basket_items AS b ON s.itemset = b.item;

-- One row per itemset, and basket that may combine all its items for an EC number; with the last of those items.
CREATE OR REPLACE TABLE proposals AS
SELECT
    item AS itemset,
    basket,
    ec,
    item
FROM combinable;
