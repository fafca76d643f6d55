-- One row per InterPro entry and each entry above it in the parent/child tree.
CREATE TABLE entry_ancestors AS
WITH RECURSIVE above AS (
    SELECT
        interpro_id,
        parent_id AS ancestor_id
    FROM interpro_parents
    UNION
    SELECT
        a.interpro_id,
        p.parent_id AS ancestor_id
    FROM above AS a
    INNER JOIN interpro_parents AS p ON a.ancestor_id = p.interpro_id
)

SELECT
    interpro_id,
    ancestor_id
FROM above;
