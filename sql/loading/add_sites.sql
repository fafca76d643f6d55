-- One row per site of a chunk that its protein does not have yet.
INSERT INTO stored_sites BY NAME
SELECT
    n.batch_key,
    n.ordinal,
    n.kind,
    n.start,
    n.stop,
    n.description
FROM incoming AS n
WHERE NOT EXISTS (
    SELECT 1 FROM stored_sites AS s
    WHERE
        s.batch_key = n.batch_key AND s.ordinal = n.ordinal AND s.kind = n.kind
        AND s.start = n.start AND s.stop = n.stop
        AND s.description IS NOT DISTINCT FROM n.description
)
