-- One row per complete EC number that is called in a batch, with its genes and its ids elsewhere.
WITH reactions AS (
    SELECT
        ec,
        string_agg('RHEA:' || rhea_id, ';' ORDER BY rhea_id) AS rhea_ids,
        list_sort(list_distinct(flatten(list(kegg_ids)))) AS kegg_ids,
        list_sort(list_distinct(flatten(list(metacyc_ids)))) AS metacyc_ids
    FROM ec_reactions
    GROUP BY ec
),

former AS (
    SELECT
        ec,
        string_agg(former_ec, ';' ORDER BY former_ec) FILTER (NOT split) AS synonyms,
        string_agg(former_ec, ';' ORDER BY former_ec) FILTER (split) AS wider
    FROM former_ecs
    GROUP BY ec
)

SELECT
    b.batch,
    b.ec,
    e.name AS ec_name,
    array_to_string(b.protein_ids, ';') AS genes,  -- Ids of the proteins that have it, joined by ;.
    b.confidence,  -- Confidence of the surest call.
    r.rhea_ids,  -- Its Rhea reactions, by their master ids.
    nullif(array_to_string(r.kegg_ids, ';'), '') AS kegg_ids,  -- KEGG's ids of those reactions.
    nullif(array_to_string(r.metacyc_ids, ';'), '') AS metacyc_ids,  -- MetaCyc's ids of them.
    former.synonyms AS former_ecs,  -- Retired numbers that were transferred to this one alone.
    former.wider AS split_from  -- Retired numbers that were split into this one and others.
FROM batch_ecs AS b
LEFT JOIN enzymes AS e ON b.ec = e.ec
LEFT JOIN reactions AS r ON b.ec = r.ec
LEFT JOIN former ON b.ec = former.ec
