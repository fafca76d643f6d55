-- One row: how many EC numbers, families, motifs and rules the current model has.
SELECT
    (SELECT len(list_distinct(flatten(list(families.ecs)))) FROM families) AS ecs,
    (SELECT count(*) FROM families WHERE len(families.ecs) > 0) AS families,
    (SELECT count(*) FROM families WHERE len(families.ecs) = 0) AS decoy_families,
    (SELECT count(*) FROM family_motifs) AS motifs,
    (SELECT count(*) FROM family_motifs WHERE family_motifs.kind = 'reactive') AS reactive_motifs,
    (SELECT count(*) FROM stored_rules) AS rules;
