-- One row per call, with how it stands to the EC numbers that the input gives its protein.
WITH compared AS (
    SELECT
        a.*,
        p.given_ecs,
        -- An EC number's stem is its known fields, such as 2.7.1. for 2.7.1.-, and starts each number that it covers.
        split_part(a.ec || '.', '-', 1) AS stem,
        list_transform(p.given_ecs, LAMBDA e: split_part(e || '.', '-', 1)) AS given_stems,
        list_transform(p.called_ecs, LAMBDA e: split_part(e || '.', '-', 1)) AS called_stems
    FROM annotations AS a
    INNER JOIN judged_proteins AS p ON a.batch = p.batch AND a.ordinal = p.ordinal
    WHERE a.ec IS NOT NULL
)

SELECT
    batch,
    protein_id,
    ec,
    confidence,  -- Probability that the EC number is right.
    CASE
        WHEN len(list_filter(given_stems, LAMBDA g: starts_with(g, stem))) > 0 THEN 'agrees'
        WHEN len(list_filter(given_stems, LAMBDA g: starts_with(stem, g))) > 0 THEN 'refines'
        WHEN
            len(list_filter(
                given_stems,
                LAMBDA g: len(list_filter(called_stems, LAMBDA c: starts_with(c, g) OR starts_with(g, c))) = 0
            )) > 0
            THEN 'contradicts'
        ELSE 'new'
    END AS verdict,  -- agrees, refines (a partial number), contradicts (a number that no call bears out), or new.
    nullif(array_to_string(given_ecs, ';'), '') AS given_ecs,  -- The protein's EC numbers in the input, joined by ;.
    ec_name,
    evidence,  -- motifs, profile (a hit without a motif), rules, or both (a motif and a rule).
    nearest_id,  -- The most similar reference protein in the family behind the call.
    identity,  -- Percent identity to it.
    ordinal
FROM compared
