-- One row per stored protein that gains a name. A repeated record only fills gaps; a table of names also corrects.
UPDATE stored_proteins AS s
SET
    description = c.description,
    gene = c.gene,
    entry_name = c.entry_name,
    organism = c.organism
FROM (  -- noqa: ST05
    SELECT
        p.batch_key,
        p.ordinal,
        coalesce(if(n.is_joined, n.description, NULL), p.description, n.description) AS description,
        coalesce(if(n.is_joined, n.gene, NULL), p.gene, n.gene) AS gene,
        coalesce(if(n.is_joined, n.entry_name, NULL), p.entry_name, n.entry_name) AS entry_name,
        coalesce(if(n.is_joined, n.organism, NULL), p.organism, n.organism) AS organism
    FROM stored_proteins AS p
    INNER JOIN incoming AS n ON p.batch_key = n.batch_key AND p.ordinal = n.ordinal
) AS c
WHERE
    s.batch_key = c.batch_key AND s.ordinal = c.ordinal
    AND (s.description, s.gene, s.entry_name, s.organism)
    IS DISTINCT FROM (c.description, c.gene, c.entry_name, c.organism)
