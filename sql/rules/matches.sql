-- One row per protein and EC number for which a rule fires. A rule fires when the protein has all its items and is
-- in its clade, unless the protein is also in a subclade that has enough evidence of its own on those items.
WITH RECURSIVE proteins AS (
    SELECT
        row,
        items,
        list_prepend(1, clades) AS clades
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

branches AS MATERIALIZED (
    SELECT
        min(basket) AS branch,
        list(basket) AS baskets,
        clades
    FROM baskets
    GROUP BY clades
),

basket_branches AS (
    SELECT
        branch,
        unnest(baskets) AS basket
    FROM branches
),

held AS MATERIALIZED (
    SELECT
        basket,
        unnest(list_distinct(items)) AS item
    FROM baskets
),

-- The subset join: walk down the tree of itemsets, one held item at a time.
walk AS (
    SELECT
        h.basket,
        s.itemset_key,
        s.is_prefix
    FROM held AS h
    INNER JOIN rule_itemsets AS s ON h.item = s.item AND s.prefix_key IS NULL
    UNION ALL
    SELECT
        w.basket,
        s.itemset_key,
        s.is_prefix
    FROM walk AS w
    INNER JOIN held AS h ON w.basket = h.basket
    INNER JOIN rule_itemsets AS s ON w.itemset_key = s.prefix_key AND h.item = s.item
    WHERE w.is_prefix
),

found AS MATERIALIZED (
    SELECT
        w.basket,
        b.branch,
        w.itemset_key
    FROM walk AS w
    INNER JOIN basket_branches AS b ON w.basket = b.basket
),

situations AS (
    SELECT DISTINCT
        branch,
        itemset_key
    FROM found
),

applicable AS MATERIALIZED (
    SELECT
        s.branch,
        s.itemset_key,
        r.ec,
        r.rule_key
    FROM situations AS s
    INNER JOIN branches AS b ON s.branch = b.branch
    INNER JOIN stored_rules AS r ON s.itemset_key = r.itemset_key
    -- The second test is slow, and only a CASE spares it.
    WHERE CASE WHEN list_contains(b.clades, r.clade) THEN NOT list_has_any(b.clades, r.superseded_in) END
),

-- Rules are numbered from the strongest, and the first three are named.
fired AS (
    SELECT
        f.basket,
        a.ec,
        min(a.rule_key, 3) AS rule_keys,
        count(*)::INTEGER AS rules
    FROM found AS f
    INNER JOIN applicable AS a ON f.branch = a.branch AND f.itemset_key = a.itemset_key
    GROUP BY f.basket, a.ec
)

SELECT
    unnest(b.members) AS row,
    fired.ec,
    fired.rule_keys,
    fired.rules,
    best.n,
    best.n / best.n_items AS confidence,
    strength(best.n, best.n_items) AS strength,
    len(best.items)::INTEGER AS size,
    best.clade
FROM fired
INNER JOIN stored_rules AS best ON fired.rule_keys[1] = best.rule_key
INNER JOIN baskets AS b ON fired.basket = b.basket
ORDER BY row, fired.ec;
