-- One row per protein of `calls`. Its EC numbers are joined by ;, with the lowest of their confidences.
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
    arg_min(note, place) AS note
FROM calls
GROUP BY protein_id
ORDER BY min(place)
