-- One row per protein to learn from, in a range of ordinals. A retired EC number counts as its successor or, lacking
-- one, as the class that it still tells.
WITH chosen AS (
    SELECT
        p.batch_key,
        p.ordinal,
        p.protein_id,
        p.sequence,
        p.fragment,
        coalesce(p.taxon_id, b.taxon_id) AS taxon_id
    FROM stored_proteins AS p
    INNER JOIN stored_batches AS b ON p.batch_key = b.batch_key
    WHERE
        p.batch_key = $batch_key
        AND p.ordinal BETWEEN $first AND $last
        AND length(p.sequence) >= $min_length
        AND ($fragments OR p.fragment IS NOT TRUE)
        AND ($unreviewed OR p.reviewed IS NOT FALSE)
),

ecs AS (
    SELECT
        e.ordinal,
        list_sort(list_distinct(list(coalesce(r.stand_in, e.ec)))) AS ecs
    FROM stored_ecs AS e
    LEFT JOIN ec_stand_ins AS r ON e.ec = r.ec
    WHERE e.batch_key = $batch_key AND e.ordinal BETWEEN $first AND $last
    GROUP BY e.ordinal
),

entries AS (
    SELECT
        h.ordinal,
        list_sort(list_distinct(list(h.interpro_id))) AS interpro
    FROM stored_interpro_hits AS h
    WHERE h.batch_key = $batch_key AND h.ordinal BETWEEN $first AND $last
    GROUP BY h.ordinal
),

site_lists AS (
    SELECT
        s.ordinal,
        list_sort(list({ 'position': (s.start + s.stop) // 2, 'kind': s.kind, 'description': s.description })) AS sites
    FROM stored_sites AS s
    WHERE s.batch_key = $batch_key AND s.ordinal BETWEEN $first AND $last
    GROUP BY s.ordinal
)

SELECT
    c.batch_key,
    c.ordinal,
    c.protein_id,
    c.sequence,
    c.fragment,
    md5_number_lower(c.sequence) AS sequence_hash,
    coalesce(ecs.ecs, []) AS ecs,
    coalesce(entries.interpro, []) AS interpro,
    coalesce(site_lists.sites, []) AS sites,
    coalesce(t.lineage, []) AS lineage
FROM chosen AS c
LEFT JOIN ecs ON c.ordinal = ecs.ordinal
LEFT JOIN entries ON c.ordinal = entries.ordinal
LEFT JOIN site_lists ON c.ordinal = site_lists.ordinal
LEFT JOIN taxa AS t ON c.taxon_id = t.taxon_id
ORDER BY c.ordinal;
