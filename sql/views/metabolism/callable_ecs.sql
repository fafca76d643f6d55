-- One row per complete EC number that the current model can call. No other can be found in any genome.
WITH learned AS (
    SELECT unnest(ecs) AS ec
    FROM families
)

SELECT
    coalesce(s.stand_in, learned.ec) AS ec,
    count(*) AS families  -- How many of the model's families carry it.
FROM learned
LEFT JOIN ec_stand_ins AS s ON learned.ec = s.ec
WHERE coalesce(s.stand_in, learned.ec) NOT LIKE '%-'
GROUP BY coalesce(s.stand_in, learned.ec)
