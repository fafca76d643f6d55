-- One row per InterPro hit of a chunk that its protein does not have yet.
INSERT INTO stored_interpro_hits BY NAME
SELECT
    n.batch_key,
    n.ordinal,
    n.interpro_id,
    n.start,
    n.stop
FROM incoming AS n
WHERE NOT EXISTS (
    SELECT 1 FROM stored_interpro_hits AS s
    WHERE
        s.batch_key = n.batch_key AND s.ordinal = n.ordinal AND s.interpro_id = n.interpro_id
        AND s.start IS NOT DISTINCT FROM n.start AND s.stop IS NOT DISTINCT FROM n.stop
)
