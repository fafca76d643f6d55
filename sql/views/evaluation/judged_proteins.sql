-- One row per annotated protein, with the EC numbers that the input gives it beside those that were called.
-- The variable blanks, set to non-enzyme or unknown, says what all proteins without a number are.
WITH called AS (
    SELECT
        batch,
        ordinal,
        list(ec ORDER BY ec) FILTER (ec IS NOT NULL) AS ecs
    FROM annotations
    GROUP BY batch, ordinal
),

given AS (
    SELECT
        batch,
        ordinal,
        list(DISTINCT ec ORDER BY ec) AS ecs,
        max(5 - len(string_split(ec, '-'))) AS ec_level
    FROM protein_ecs
    GROUP BY batch, ordinal
)

SELECT
    p.batch,
    p.protein_id,
    coalesce(given.ecs, []) AS given_ecs,  -- Its EC numbers in the input.
    coalesce(called.ecs, []) AS called_ecs,  -- The EC numbers called, partial ones included.
    given.ec_level AS given_level,  -- Known fields of its most exact given EC number: 3 for 2.7.1.-.
    p.reviewed,  -- False for TrEMBL, whose EC numbers are themselves predictions.
    p.taxon_id,  -- NCBI taxon id of the organism.
    p.ordinal,
    given.ec_level IS NOT NULL OR coalesce(
        getvariable('blanks') = 'non-enzyme', p.reviewed, p.batch = 'reference'
    ) AS scored  -- Whether it has an EC number or is known to be a non-enzyme. Outside Swiss-Prot a blank says nothing.
FROM proteins AS p
INNER JOIN called ON p.batch = called.batch AND p.ordinal = called.ordinal
LEFT JOIN given ON p.batch = given.batch AND p.ordinal = given.ordinal
