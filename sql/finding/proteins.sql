-- One row per protein of $batches and EC number that is among $ecs or in a class among them, or whose product or
-- gene holds all the $words. Calls come first, then the others, each by falling confidence. Numbers that match
-- only $by_synonym come after all that: an old name of tryptophan--tRNA ligase has both "tryptophan" and "synthase".
WITH named AS (
    SELECT
        a.batch,
        a.ordinal,
        coalesce(r.present_ec, a.ec, a.lost_ec) AS ec,
        a.product,
        a.gene,
        a.nearest_id,
        a.identity,
        len($words::VARCHAR[]) > 0 AND list_bool_and(
            list_transform($words::VARCHAR[], LAMBDA w: contains(lower(concat_ws(' ', a.product, a.gene, p.gene)), w))
        ) AS has_words
    FROM annotations AS a
    INNER JOIN proteins AS p ON a.batch = p.batch AND a.ordinal = p.ordinal
    LEFT JOIN present_ecs AS r ON coalesce(a.ec, a.lost_ec) = r.ec
    WHERE list_contains($batches, a.batch) AND coalesce(a.ec, a.lost_ec) IS NOT NULL
),

stems AS (
    SELECT list(split_part(asked.ec, '-', 1)) AS stems
    FROM unnest($ecs::VARCHAR[]) AS asked (ec)
    WHERE asked.ec LIKE '%-'
),

found AS (
    SELECT
        e.*,
        named.product,
        named.gene,
        named.nearest_id,
        named.identity,
        named.has_words
    FROM ec_evidence AS e
    CROSS JOIN stems
    LEFT JOIN named ON e.batch = named.batch AND e.ordinal = named.ordinal AND e.ec = named.ec
    WHERE
        list_contains($batches, e.batch) AND e.confidence >= $min_confidence
        AND (
            e.ec IN (SELECT unnest($ecs::VARCHAR[]))
            OR list_bool_or(list_transform(stems.stems, LAMBDA s: starts_with(e.ec, s)))
            OR named.has_words
        )
    QUALIFY row_number() OVER (
        PARTITION BY e.batch, e.ordinal, e.ec
        ORDER BY e.status = 'runner_up' ASC, e.confidence DESC, named.nearest_id ASC
    ) = 1
)

SELECT
    f.batch,
    f.protein_id,
    f.ec,
    f.status,
    f.confidence,
    n.name AS ec_name,
    f.product,
    f.gene,
    f.nearest_id,
    f.identity,
    f.lost_site,
    p.sequence
FROM found AS f
INNER JOIN proteins AS p ON f.batch = p.batch AND f.ordinal = p.ordinal
LEFT JOIN enzymes AS n ON f.ec = n.ec
ORDER BY
    list_contains($by_synonym::VARCHAR[], f.ec) AND f.has_words IS NOT TRUE ASC,
    f.status IN ('called', 'partial') DESC, f.confidence DESC, list_position($batches, f.batch) ASC, f.ordinal ASC,
    f.ec ASC
