-- One row per clade that has rules.
SELECT
    clade,
    count(*) AS rules,
    count(DISTINCT ec) AS ecs,
    avg((len(items) > 1)::INTEGER) AS multiple_domain_share
FROM stored_rules
GROUP BY clade;
