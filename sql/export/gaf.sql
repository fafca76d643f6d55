-- One row per protein of $batches and GO term that follows from its calls of at least $min_confidence.
WITH terms AS (
    SELECT
        batch,
        ordinal,
        go_id,
        list(DISTINCT ec ORDER BY ec) AS ecs
    FROM go_annotations
    WHERE list_contains($batches, batch) AND confidence >= $min_confidence
    GROUP BY batch, ordinal, go_id
),

products AS (
    SELECT
        batch,
        ordinal,
        arg_max(product, (confidence, ec)) AS product
    FROM annotations
    WHERE list_contains($batches, batch) AND ec IS NOT NULL
    GROUP BY batch, ordinal
)

SELECT
    p.batch,
    p.protein_id,
    p.gene,
    terms.go_id,
    terms.ecs,
    products.product,
    coalesce($taxon::BIGINT, p.taxon_id) AS taxon_id
FROM terms
INNER JOIN proteins AS p ON terms.batch = p.batch AND terms.ordinal = p.ordinal
INNER JOIN products ON terms.batch = products.batch AND terms.ordinal = products.ordinal
ORDER BY list_position($batches, p.batch), terms.ordinal, terms.go_id
