-- One row per rule with a confidence of at least $min_confidence.
SELECT
    clade,
    array_to_string(items, ',') AS items,
    ec,
    n,
    support,
    confidence,
    lift,
    rule_id,
    kind,
    clade_name,
    array_to_string(item_names, '; ') AS item_names,
    ec_name
FROM named_rules
WHERE confidence >= $min_confidence
ORDER BY rule_id[2:]::INTEGER
