-- One row per row of the report's table of calls: $rows at most, with proteins that have no call last.
-- Rule ids belong to a model, so a rule is spelled out only if the current model made the calls.
WITH shown AS (
    SELECT *
    FROM annotations
    WHERE list_contains($batches, batch)
    ORDER BY ec IS NULL AND lost_ec IS NULL ASC, batch ASC, ordinal ASC, confidence DESC, ec ASC
    LIMIT $rows
)

SELECT
    a.batch,
    a.protein_id,
    left(p.description, 120) AS description,
    a.status,
    a.ec,
    coalesce(a.product, a.ec_name) AS name,
    a.gene,
    a.confidence,
    a.start,
    a.stop,
    a.evidence,
    a.nearest_id,
    a.nearest_name,
    a.nearest_organism,
    a.identity,
    a.coverage,
    a.motif_ids,
    a.rule_ids,
    array_to_string(r.items, ' + ') || ', true of ' || r.n || ' in ' || r.n_items || ' reference proteins' AS best_rule,
    a.lost_ec,
    a.lost_site,
    a.note
FROM shown AS a
INNER JOIN proteins AS p ON a.batch = p.batch AND a.ordinal = p.ordinal
LEFT JOIN models AS m ON a.model_id = m.model_id AND m.is_current
LEFT JOIN stored_rules AS r
    ON if(m.is_current, split_part(a.rule_ids, ',', 1)[2:]::INTEGER, NULL) = r.rule_key
WHERE list_contains($batches, p.batch)
ORDER BY a.ec IS NULL AND a.lost_ec IS NULL ASC, a.batch ASC, a.ordinal ASC, a.confidence DESC, a.ec ASC
