-- One row per rule and reference protein of its population that has all its items but not its EC number.
WITH held AS (
    SELECT
        batch_key,
        ordinal,
        items,
        ecs,
        unnest(list_distinct(items)) AS item
    FROM rule_transactions
)

SELECT
    'R' || r.rule_key AS rule_id,
    r.clade,  -- Taxon id of the rule's clade.
    array_to_string(r.items, ',') AS items,  -- The rule's items.
    r.ec,
    p.protein_id,
    nullif(array_to_string(list_sort(h.ecs), ';'), '') AS given_ecs,  -- The protein's EC numbers; NULL if it has none.
    coalesce(p.taxon_id, b.taxon_id) AS taxon_id  -- NCBI taxon id of its organism.
FROM stored_rules AS r
INNER JOIN held AS h ON r.rarest_item = h.item
INNER JOIN stored_batches AS b ON h.batch_key = b.batch_key
INNER JOIN stored_proteins AS p ON h.batch_key = p.batch_key AND h.ordinal = p.ordinal
LEFT JOIN taxa AS t ON coalesce(p.taxon_id, b.taxon_id) = t.taxon_id
WHERE
    b.state = 'ready'
    AND r.n < r.n_items
    AND list_has_all(h.items, r.items)
    AND NOT list_contains(h.ecs, r.ec)
    AND (r.clade = 1 OR list_contains(t.lineage, r.clade))
