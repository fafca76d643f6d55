-- One row per InterPro entry and complete EC number that share a GO term. Retired numbers count as their successors.
SELECT DISTINCT
    i.interpro_id,
    coalesce(r.present_ec, e.ec) AS ec
FROM interpro_go AS i
INNER JOIN ec_go AS e ON i.go_id = e.go_id
LEFT JOIN present_ecs AS r ON e.ec = r.ec
WHERE NOT contains(e.ec, '-');
