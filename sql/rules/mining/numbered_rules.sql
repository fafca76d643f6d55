-- One row per rule, as in stored_rules. Motif rules have a population of their own, so only now can a mixed rule
-- be compared with those among its subsets.
WITH redundant AS (
    SELECT
        mixed.items,
        mixed.ec
    FROM found_rules AS mixed
    INNER JOIN found_rules AS motif ON mixed.ec = motif.ec AND list_has_all(mixed.items, motif.items)
    CROSS JOIN settings AS s
    WHERE
        mixed.kind = 'mixed' AND motif.kind = 'motif' AND NOT s.keep_redundant
        AND motif.n / (motif.n_items + 1) >= mixed.n / (mixed.n_items + 1)
)

SELECT
    (row_number() OVER (ORDER BY r.kind, r.clade, r.ec, r.items) - 1)::INTEGER AS rule_key,
    r.clade,
    r.items,
    r.ec,
    r.kind,
    r.n,
    r.n_items,
    r.n_ec,
    r.population,
    r.rarest_item,
    r.superseded_in
FROM found_rules AS r
ANTI JOIN redundant ON r.items = redundant.items AND r.ec = redundant.ec
ORDER BY rule_key;
