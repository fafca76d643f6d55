-- One row for the current model, with its size; none before training.
SELECT
    m.model_id,
    m.trained_at,
    m.rmotif_version,
    m.proteins,
    m.releases,
    m.threshold,
    (SELECT count(DISTINCT e.ec) FROM families AS f, unnest(f.ecs) AS e (ec)) AS ecs,
    (SELECT count(*) FROM families) AS families,
    (SELECT count(*) FROM family_motifs) AS motifs,
    (SELECT count(*) FROM rules) AS rules
FROM models AS m
WHERE m.is_current
