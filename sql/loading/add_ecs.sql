-- One row per EC number of a chunk that its protein does not have yet.
INSERT INTO stored_ecs BY NAME
SELECT
    n.batch_key,
    n.ordinal,
    n.ec,
    n.source_key
FROM incoming AS n
WHERE NOT EXISTS (
    SELECT 1 FROM stored_ecs AS s
    WHERE s.batch_key = n.batch_key AND s.ordinal = n.ordinal AND s.ec = n.ec
)
