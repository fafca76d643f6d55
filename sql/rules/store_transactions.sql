-- One row per reference protein with an item that the rules were counted on.
INSERT INTO rule_transactions
SELECT
    $batch_key::INTEGER AS batch_key,
    ordinal,
    items,
    coalesce(ecs, []) AS ecs
FROM mined_transactions
WHERE len(items) > 0 AND (NOT $single_ec_enzymes_only OR list_unique(ecs) = 1);
