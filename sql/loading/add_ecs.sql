-- One row per EC number of a chunk that its protein does not have yet.
INSERT INTO stored_ecs BY NAME
SELECT
    $batch_key AS batch_key,
    n.*
FROM incoming AS n
WHERE NOT EXISTS (
    SELECT 1 FROM stored_ecs AS s
    WHERE s.batch_key = $batch_key AND s.ordinal = n.ordinal AND s.ec = n.ec
)
