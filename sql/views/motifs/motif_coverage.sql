-- One row per annotated batch: how many of its proteins have a call that motifs of the current model stand behind.
WITH covered AS (
    SELECT
        h.batch,
        h.protein_id,
        bool_or(m.kind = 'reactive') AS is_reactive
    FROM motif_hits AS h
    INNER JOIN motifs AS m ON h.motif_id = m.motif_id
    GROUP BY h.batch, h.protein_id
),

annotated AS (
    SELECT DISTINCT
        a.batch,
        a.protein_id
    FROM annotations AS a
    INNER JOIN models AS m ON a.model_id = m.model_id
    WHERE m.is_current
),

enzymes_given AS (
    SELECT DISTINCT
        batch,
        protein_id
    FROM protein_ecs
)

SELECT
    a.batch,
    count(*) AS proteins,  -- Proteins in the batch.
    count(c.protein_id) AS with_motif,  -- Those with a motif hit.
    count(*) FILTER (c.is_reactive) AS with_reactive_motif,  -- Those with a hit to a reactive motif.
    count(c.protein_id) / count(*) AS coverage,  -- with_motif as a fraction of the proteins.
    count(e.protein_id) AS enzymes,  -- Proteins that the input gives an EC number.
    avg((c.protein_id IS NOT NULL)::INTEGER)
    FILTER (e.protein_id IS NOT NULL) AS enzyme_coverage  -- The fraction of those with a motif hit.
FROM annotated AS a
LEFT JOIN covered AS c ON a.batch = c.batch AND a.protein_id = c.protein_id
LEFT JOIN enzymes_given AS e ON a.batch = e.batch AND a.protein_id = e.protein_id
GROUP BY a.batch
