-- One row per EC number and Rhea reaction. A protein with the number need not catalyse all of its reactions.
WITH numbers AS (
    SELECT DISTINCT
        coalesce(r.present_ec, l.other_id) AS ec,
        l.rhea_id
    FROM rhea_links AS l
    LEFT JOIN present_ecs AS r ON l.other_id = r.ec
    WHERE l.database = 'EC'
),

others AS (
    SELECT
        rhea_id,
        list_sort(list_distinct(list(other_id) FILTER (database = 'KEGG'))) AS kegg_ids,
        list_sort(list_distinct(list(other_id) FILTER (database = 'MetaCyc'))) AS metacyc_ids
    FROM rhea_links
    GROUP BY rhea_id
)

SELECT
    numbers.ec,
    numbers.rhea_id,  -- Master id of the reaction; rhea_directions has the other three.
    coalesce(others.kegg_ids, []) AS kegg_ids,  -- KEGG's ids of the reaction, in any direction.
    coalesce(others.metacyc_ids, []) AS metacyc_ids  -- MetaCyc's ids of it.
FROM numbers
INNER JOIN others ON numbers.rhea_id = others.rhea_id
