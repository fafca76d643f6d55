-- One row: what a batch holds, and the numbers that its next chunk and source would get.
SELECT
    (
        SELECT count(*) FROM stored_proteins AS p
        WHERE p.batch_key = $batch_key
    ) AS proteins,
    (
        SELECT count(DISTINCT e.ordinal) FROM stored_ecs AS e
        WHERE e.batch_key = $batch_key
    ) AS enzymes,
    (
        SELECT count(*) FROM stored_sites AS s
        WHERE s.batch_key = $batch_key
    ) AS sites,
    (
        SELECT count(*) FROM stored_interpro_hits AS h
        WHERE h.batch_key = $batch_key
    ) AS hits,
    (
        SELECT coalesce(max(c.chunk) + 1, 0) FROM stored_chunks AS c
        WHERE c.batch_key = $batch_key
    ) AS next_chunk,
    (
        SELECT coalesce(max(f.source_key) + 1, 0) FROM stored_sources AS f
        WHERE f.batch_key = $batch_key
    ) AS next_source
