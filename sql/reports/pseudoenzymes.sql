-- One row per protein of $batches that has lost a catalytic residue, closest to a known enzyme first.
SELECT
    a.batch,
    a.protein_id,
    left(p.description, 120) AS description,
    a.lost_ec,
    e.name AS ec_name,
    a.lost_site,
    a.note,
    a.nearest_id,
    a.nearest_name,
    a.nearest_organism,
    a.identity
FROM annotations AS a
INNER JOIN proteins AS p ON a.batch = p.batch AND a.ordinal = p.ordinal
LEFT JOIN enzymes AS e ON a.lost_ec = e.ec
WHERE list_contains($batches, a.batch) AND a.status = 'site_lost'
ORDER BY a.identity DESC, a.batch ASC, a.ordinal ASC
LIMIT $rows
