-- One row per protein of `calls`. Its EC numbers are joined by ;, with the lowest of their confidences.
WITH ranked AS (
    SELECT
        *,
        -- A name that already tells of several activities comes first, and is the only one.
        if(regexp_matches(product, '(bi|tri|multi)functional'), place - 1e12, place) AS precedence
    FROM calls
),

activities AS (
    SELECT
        c.*,
        c.product IS NOT NULL AND NOT EXISTS (
            SELECT 1 FROM ranked AS surer
            WHERE
                surer.protein_id = c.protein_id AND surer.batch IS NOT DISTINCT FROM c.batch
                AND surer.precedence < c.precedence AND surer.product IS NOT NULL
                AND (
                    replace(surer.product, 'putative ', '') = replace(c.product, 'putative ', '')
                    OR surer.precedence < 0
                    OR c.status = 'partial' OR c.start IS NULL OR surer.start IS NULL
                    OR 2 * (least(c.stop, surer.stop) - greatest(c.start, surer.start))
                    > least(c.stop - c.start, surer.stop - surer.start)
                )
        ) AS is_own_activity
    FROM ranked AS c
)

SELECT
    protein_id,
    string_agg(ec, ';' ORDER BY place) AS ec,
    coalesce(min(confidence) FILTER (ec IS NOT NULL), max(confidence)) AS confidence,
    arg_min(status, list_position(['called', 'partial', 'site_lost', 'no_call', 'skipped'], status)) AS status,
    if(
        count(ec_name) > 0, string_agg(coalesce(ec_name, ''), ';' ORDER BY place) FILTER (ec IS NOT NULL), NULL
    ) AS ec_name,
    min(start) AS start,
    max(stop) AS stop,
    if(count(DISTINCT evidence) > 1, 'both', min(evidence)) AS evidence,
    arg_min(nearest_id, place) AS nearest_id,
    arg_min(identity, place) AS identity,
    arg_min(coverage, place) AS coverage,
    string_agg(motif_ids, ';' ORDER BY place) AS motif_ids,
    string_agg(rule_ids, ';' ORDER BY place) AS rule_ids,
    string_agg(lost_ec, ';' ORDER BY place) AS lost_ec,
    string_agg(lost_site, ';' ORDER BY place) AS lost_site,
    arg_min(note, place) AS note,
    -- Calls on separate parts of a protein are separate activities. Of calls on one part, the surest names it.
    CASE len(list(product) FILTER (is_own_activity))
        WHEN 1 THEN min(product) FILTER (is_own_activity)
        ELSE
            if(bool_or(starts_with(product, 'putative ')) FILTER (is_own_activity), 'putative ', '')
            || if(count(*) FILTER (is_own_activity) = 2, 'bifunctional ', 'multifunctional ')
            || string_agg(regexp_replace(product, '^putative ', ''), '/' ORDER BY start)
            FILTER (is_own_activity)
    END AS product,
    if(count(DISTINCT gene) = 1, min(gene), NULL) AS gene,
    arg_min_null(nearest_name, if(nearest_id IS NULL, NULL, place)) AS nearest_name,
    arg_min_null(nearest_organism, if(nearest_id IS NULL, NULL, place)) AS nearest_organism,
    batch
FROM activities
GROUP BY batch, protein_id
ORDER BY min(place)
