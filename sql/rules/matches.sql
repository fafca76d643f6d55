-- One row per protein and EC number for which a rule fires. A rule fires when the protein has all its items and is
-- in its clade, unless the protein is also in a subclade that has enough evidence of its own on those items.
WITH proteins AS MATERIALIZED (
    SELECT
        row,
        items,
        list_sort(list_intersect(list_prepend(1, lineage), $clades::INTEGER[])) AS clades
    FROM queries
    WHERE len(items) > 0
),

-- Proteins with the same items and clades are matched once.
baskets AS MATERIALIZED (
    SELECT
        min(row) AS basket,
        list(row) AS members,
        items,
        clades
    FROM proteins
    GROUP BY items, clades
),

held AS (
    SELECT
        basket,
        items,
        clades,
        unnest(list_distinct(items)) AS item
    FROM baskets
),

fired AS (
    SELECT
        h.basket,
        r.ec,
        r.rule_key,
        r.n,
        r.n_items,
        r.clade,
        len(r.items)::INTEGER AS size
    FROM held AS h
    INNER JOIN stored_rules AS r ON h.item = r.rarest_item
    WHERE
        CASE
            WHEN NOT list_contains(h.clades, r.clade) THEN FALSE
            WHEN list_has_any(h.clades, r.superseded_in) THEN FALSE
            WHEN len(r.items) = 1 THEN TRUE
            ELSE list_has_all(h.items, r.items)
        END
),

-- The best rule has the highest confidence after one more counterexample; then the fewest items.
ranked AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY basket, ec ORDER BY n / (n_items + 1) DESC, size ASC, rule_key ASC) AS place
    FROM fired
),

summaries AS (
    SELECT
        basket,
        ec,
        arg_min(rule_key, place, $shown) AS rule_keys,
        count(*)::INTEGER AS rules,
        arg_min(n, place) AS n,
        arg_min(n / n_items, place) AS confidence,
        arg_min(size, place) AS size,
        arg_min(clade, place) AS clade
    FROM ranked
    GROUP BY basket, ec
)

SELECT
    unnest(b.members) AS row,
    s.ec,
    s.rule_keys,
    s.rules,
    s.n,
    s.confidence,
    s.size,
    s.clade
FROM summaries AS s
INNER JOIN baskets AS b ON s.basket = b.basket
ORDER BY row, s.ec;
