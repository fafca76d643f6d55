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
