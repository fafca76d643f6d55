-- One row per protein of the batch $batch that has lost a catalytic residue, closest to a known enzyme first.
SELECT
    a.protein_id,
    left(p.description, 120) AS description,
    a.lost_ec,
    e.name AS ec_name,
    a.lost_site,
    a.nearest_id,
    a.identity
FROM annotations AS a
INNER JOIN proteins AS p ON a.batch = p.batch AND a.ordinal = p.ordinal
LEFT JOIN enzymes AS e ON a.lost_ec = e.ec
WHERE a.batch = $batch AND a.status = 'site_lost'
ORDER BY a.identity DESC, a.ordinal ASC
LIMIT $rows
