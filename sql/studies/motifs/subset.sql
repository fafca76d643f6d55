-- One row per protein of the study: a seeded draw of enzymes like the paper's, and of non-enzymes.
-- Each sequence is drawn at most once. An enzyme has one complete EC number, for which some protein has a site.
WITH distinct_proteins AS (
    SELECT
        place,
        ecs[1] AS ec,
        site_count,
        md5(concat($seed::BIGINT, ' ', sequence_hash)) AS lot
    FROM proteins
    WHERE len(ecs) = 0 OR (len(ecs) = 1 AND NOT contains(ecs[1], '-'))
    QUALIFY row_number() OVER (PARTITION BY sequence_hash ORDER BY len(ecs) DESC, site_count DESC, place ASC) = 1
),

-- EC numbers with enough proteins to be in every fold. Those with a few site-bearing proteins go first, since a fold
-- that holds out an EC number's only one can learn no motif for it.
drawn_ecs AS (
    SELECT ec
    FROM distinct_proteins
    WHERE ec IS NOT NULL
    GROUP BY ec
    HAVING count(*) >= $min_enzymes::INTEGER AND max(site_count) > 0
    ORDER BY count_if(site_count > 0) < 3, md5(concat($seed::BIGINT, ' ', ec))
    LIMIT $ecs::INTEGER
)

SELECT place
FROM distinct_proteins
WHERE ec IS NULL OR ec IN (SELECT drawn_ecs.ec FROM drawn_ecs)
QUALIFY
    row_number() OVER (PARTITION BY ec IS NULL ORDER BY lot)
    <= if(ec IS NULL, $non_enzymes::INTEGER, $enzymes::INTEGER)
ORDER BY place;
