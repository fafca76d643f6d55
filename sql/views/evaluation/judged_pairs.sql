-- One row per scored protein, EC level and EC number that is given, called or both. At level 3, 2.7.1.1 and 2.7.1.-
-- both count as 2.7.1.-. An enzyme whose given numbers all stop short of a level is left out there.
WITH claims AS (
    SELECT
        batch,
        ordinal,
        string_split(ec, '.') AS fields,
        TRUE AS given,
        NULL AS confidence,
        NULL AS evidence
    FROM protein_ecs
    UNION ALL
    SELECT
        batch,
        ordinal,
        string_split(ec, '.') AS fields,
        FALSE AS given,
        confidence,
        evidence
    FROM annotations
    WHERE ec IS NOT NULL
),

pairs AS (
    SELECT
        c.batch,
        c.ordinal,
        levels.level,
        array_to_string(c.fields[1:levels.level], '.') || repeat('.-', 4 - levels.level) AS ec,
        bool_or(c.given) AS given,
        bool_or(NOT c.given) AS called,
        max(c.confidence) AS confidence,
        arg_max(c.evidence, c.confidence) AS evidence
    FROM claims AS c
    CROSS JOIN (VALUES (1), (2), (3), (4)) AS levels (level)
    WHERE c.fields[levels.level] != '-'
    GROUP BY ALL
)

SELECT
    pairs.batch,
    p.protein_id,
    pairs.level,  -- How many fields are compared; 4 is the complete EC number.
    pairs.ec,
    pairs.given,  -- Whether the input gives it.
    pairs.called,  -- Whether it was called.
    pairs.confidence,  -- Confidence of the call.
    pairs.evidence,  -- motifs, profile (a hit without a motif), rules, or both (a motif and a rule).
    p.given_level IS NOT NULL AS enzyme,  -- Whether the input gives the protein any EC number.
    bool_or(pairs.called) OVER (
        PARTITION BY pairs.batch, pairs.ordinal, pairs.level
    ) AS covered,  -- Whether the protein has any call at this level, right or wrong.
    p.taxon_id,  -- NCBI taxon id of the organism.
    pairs.ordinal
FROM pairs
INNER JOIN judged_proteins AS p ON pairs.batch = p.batch AND pairs.ordinal = p.ordinal
WHERE p.scored AND coalesce(p.given_level, 4) >= pairs.level
