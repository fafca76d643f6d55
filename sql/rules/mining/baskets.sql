-- One row per basket: a distinct list of items, which stands for all the proteins that have it.
CREATE OR REPLACE TABLE baskets AS
SELECT
    (row_number() OVER ())::INTEGER AS basket,
    items
FROM population
GROUP BY items;

-- One row per item. Items are numbered from the rarest, so that a sorted itemset starts with its most selective.
CREATE OR REPLACE TABLE items AS
WITH held AS (
    SELECT unnest(list_distinct(items)) AS name
    FROM baskets
)

SELECT
    (row_number() OVER (ORDER BY count(*), name))::INTEGER AS item,
    name,
    starts_with(name, 'IPR') AS is_entry
FROM held
GROUP BY name;

-- One row per item of a basket. No filter applies here: counts are over whole baskets.
CREATE OR REPLACE TABLE basket_items AS
WITH held AS (
    SELECT
        basket,
        unnest(list_distinct(items)) AS name
    FROM baskets
)

SELECT
    held.basket,
    items.item
FROM held
INNER JOIN items ON held.name = items.name;

-- One row per basket, clade and list of EC numbers, with its number of proteins.
CREATE OR REPLACE TABLE basket_proteins AS
SELECT
    b.basket,
    unnest(p.clades) AS clade,
    list_distinct(p.ecs) AS ecs,
    p.proteins
FROM population AS p
INNER JOIN baskets AS b ON p.items = b.items;

-- One row per basket, clade and EC number, with its number of proteins.
CREATE OR REPLACE TABLE basket_ecs AS
SELECT
    basket,
    clade,
    unnest(ecs) AS ec,
    proteins
FROM basket_proteins;

-- One row per clade and EC number, with the denominators of support and lift.
CREATE OR REPLACE TABLE totals AS
WITH sizes AS (
    SELECT
        clade,
        sum(proteins)::INTEGER AS population
    FROM basket_proteins
    GROUP BY clade
)

SELECT
    e.clade,
    e.ec,
    sizes.population,
    sum(e.proteins)::INTEGER AS n_ec
FROM basket_ecs AS e
INNER JOIN sizes ON e.clade = sizes.clade
GROUP BY ALL;
