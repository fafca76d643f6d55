-- One row per site group: the reactive motifs whose sites have the same kind and description.
SELECT
    'S' || row_number() OVER (ORDER BY site_group) AS site_group_id,  -- Its id as an item of rules.
    site_group,  -- Kind and description of the sites.
    count(*) AS motifs,  -- How many motifs it has.
    count(DISTINCT family_id) AS families,  -- In how many families.
    count(DISTINCT ec) AS ec_sets  -- With how many different sets of EC numbers.
FROM motifs
WHERE site_group IS NOT NULL
GROUP BY site_group
