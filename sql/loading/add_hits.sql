-- One row per InterPro hit of a chunk that its protein does not have yet.
INSERT INTO stored_interpro_hits BY NAME
SELECT
    $batch_key AS batch_key,
    n.*
FROM incoming AS n
WHERE NOT EXISTS (
    SELECT 1 FROM stored_interpro_hits AS s
    WHERE
        s.batch_key = $batch_key AND s.ordinal = n.ordinal AND s.interpro_id = n.interpro_id
        AND s.start IS NOT DISTINCT FROM n.start AND s.stop IS NOT DISTINCT FROM n.stop
)
