-- One row per protein that a user added to a fetched batch, or gave an EC number, with those numbers.
-- Swiss-Prot entries from a user's files are an older copy of what is fetched, and no addition.
WITH own_sources AS (
    SELECT source_key
    FROM stored_sources
    WHERE batch_key = $old_key AND NOT regexp_matches(location, '^https?://')
),

own_ecs AS (
    SELECT
        e.ordinal,
        list(e.ec ORDER BY e.ec) AS ecs,
        min(e.source_key) AS source_key
    FROM stored_ecs AS e
    INNER JOIN own_sources AS o ON e.source_key = o.source_key
    WHERE e.batch_key = $old_key  -- noqa: RF02
    GROUP BY e.ordinal
),

own_proteins AS (
    SELECT
        p.* REPLACE (coalesce(e.source_key, p.source_key) AS source_key),
        e.ecs
    FROM stored_proteins AS p
    LEFT JOIN own_sources AS o ON p.source_key = o.source_key
    LEFT JOIN own_ecs AS e ON p.ordinal = e.ordinal
    WHERE p.batch_key = $old_key AND if(o.source_key IS NULL, e.ecs IS NOT NULL, p.reviewed IS NOT TRUE)  -- noqa: RF02
)

SELECT
    p.*,  -- noqa: AM04
    f.ordinal AS fetched_ordinal,
    coalesce(f.sequence != p.sequence, FALSE) AS clashes,
    (
        SELECT list(struct_pack(s.kind, s.start, s.stop, s.description) ORDER BY s.start, s.stop, s.description)
        FROM stored_sites AS s
        WHERE s.batch_key = $old_key AND s.ordinal = p.ordinal AND f.ordinal IS NULL  -- noqa: RF02
    ) AS sites,
    (
        SELECT list(struct_pack(h.interpro_id, h.start, h.stop) ORDER BY h.interpro_id, h.start, h.stop)
        FROM stored_interpro_hits AS h
        WHERE h.batch_key = $old_key AND h.ordinal = p.ordinal AND f.ordinal IS NULL  -- noqa: RF02
    ) AS hits
FROM own_proteins AS p
LEFT JOIN stored_proteins AS f ON f.batch_key = $new_key AND p.protein_id = f.protein_id  -- noqa: RF02
ORDER BY p.ordinal
