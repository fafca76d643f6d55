-- One row: how many EC numbers, families, motifs and rules the current model has.
SELECT
    len(list_distinct(flatten(list(ecs)))) AS ec_numbers,
    count(*) FILTER (len(ecs) > 0) AS enzyme_families,
    count(*) FILTER (len(ecs) = 0) AS decoy_families,
    (SELECT count(*) FROM family_motifs) AS motifs,
    (SELECT count(site) FROM family_motifs) AS reactive_motifs,
    (SELECT count(*) FROM stored_rules) AS rules
FROM families;
