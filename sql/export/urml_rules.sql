-- One row per InterPro rule that another engine may apply as it stands. $doubt imaginary proteins on each side keep
-- a rule seen on three proteins out of three from counting as certain.
SELECT
    'R' || r.rule_key AS rule_id,
    r.clade,
    r.superseded_in,
    r.items,
    coalesce(retired.present_ec, r.ec) AS ec,
    r.n,
    round(r.n / r.n_items, 4) AS confidence
FROM stored_rules AS r
LEFT JOIN present_ecs AS retired ON r.ec = retired.ec
WHERE
    r.kind = 'interpro'
    AND (r.n + $doubt) / (r.n_items + 2 * $doubt) >= $min_confidence
    AND coalesce(retired.fate, 'transferred') = 'transferred'
ORDER BY r.rule_key
