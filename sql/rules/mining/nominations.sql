-- One row per item that an enzyme's basket puts forward for an EC number. This stands in for the paper's IDA filter:
-- an entry of an ignored type is left out, and so is one that has a more specific entry in the same basket.
CREATE OR REPLACE TABLE nominations AS
WITH general AS (
    SELECT
        b.basket,
        ancestor.item
    FROM basket_items AS b
    INNER JOIN items AS child ON b.item = child.item
    INNER JOIN entry_ancestors AS a ON child.name = a.interpro_id
    INNER JOIN items AS ancestor ON a.ancestor_id = ancestor.name
),

ignored AS (
    SELECT i.item
    FROM items AS i
    INNER JOIN interpro_entries AS e ON i.name = e.interpro_id
    INNER JOIN settings AS s ON list_contains(s.ignored_types, e.type)
)

SELECT DISTINCT
    b.basket,
    e.ec,
    b.item
FROM basket_items AS b
INNER JOIN basket_ecs AS e ON b.basket = e.basket AND e.clade = 1
ANTI JOIN general ON b.basket = general.basket AND b.item = general.item
ANTI JOIN ignored ON b.item = ignored.item;

-- One row per nomination that may combine with others: a basket's rarest few entries and its rarest few motif items.
-- The limit keeps a protein with a hundred entries cheap.
CREATE OR REPLACE TABLE combinable AS
SELECT
    n.basket,
    n.ec,
    n.item
FROM nominations AS n
INNER JOIN items AS i ON n.item = i.item
CROSS JOIN settings AS s
QUALIFY row_number() OVER (PARTITION BY n.basket, n.ec, i.is_entry ORDER BY n.item) <= s.max_combined;
