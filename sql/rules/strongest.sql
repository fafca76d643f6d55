-- One row per EC number that InterPro rules give, with the strength of its strongest.
SELECT
    ec,
    max(strength(n, n_items)) AS strength
FROM stored_rules
WHERE kind = 'interpro'
GROUP BY ec;
