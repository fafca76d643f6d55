-- One row per rule asked for, strongest first.
SELECT
    rule_id,
    item_names,
    items,
    ec,
    n,
    n_items,
    coalesce(clade_name, 'taxon ' || clade) AS clade
FROM named_rules
WHERE list_contains($rule_ids, rule_id)
ORDER BY rule_id[2:]::INTEGER;
