-- One row per subset of a batch's (protein, EC number) pairs, with its scores. Only the breakdown by level counts
-- partial EC numbers. A subset by evidence or confidence holds only calls, so its coverage and recall are its share
-- of the whole batch's.
WITH ancestry AS (
    SELECT
        taxon_id,
        unnest(lineage) AS ancestor_id
    FROM taxa
),

phyla AS (
    SELECT
        ancestry.taxon_id,
        min(ancestor.taxon_id) AS phylum_id
    FROM ancestry
    INNER JOIN taxa AS ancestor ON ancestry.ancestor_id = ancestor.taxon_id
    WHERE ancestor.rank = 'phylum'
    GROUP BY ancestry.taxon_id
),

bands AS (
    SELECT list(format('{:.1f}-{:.1f}', t.tenth / 10, t.tenth / 10 + 0.1) ORDER BY t.tenth) AS labels
    FROM range(10) AS t (tenth)
),

keyed AS NOT MATERIALIZED (
    SELECT
        j.*,
        j.level::VARCHAR AS by_level,
        if(j.level = 4, j.ec[1] || '.-.-.-', NULL) AS by_class,
        if(j.level = 4, j.ec, NULL) AS by_ec,
        if(j.level = 4, coalesce(phyla.phylum_id::VARCHAR, j.taxon_id::VARCHAR, 'unknown'), NULL) AS by_clade,
        if(j.level = 4, j.evidence, NULL) AS by_evidence,
        if(j.level = 4 AND j.called, b.labels[least(floor(j.confidence * 10), 9)::INTEGER + 1], NULL) AS by_confidence
    FROM judged_pairs AS j
    CROSS JOIN bands AS b
    LEFT JOIN phyla ON j.taxon_id = phyla.taxon_id
),

members AS NOT MATERIALIZED (
    SELECT
        batch,
        ordinal,
        ec,
        given,
        called,
        confidence,
        enzyme,
        covered,
        unnest(['level', 'class', 'ec', 'clade', 'evidence', 'confidence']) AS breakdown,
        unnest([by_level, by_class, by_ec, by_clade, by_evidence, by_confidence]) AS subset
    FROM keyed
),

by_ec AS (
    SELECT
        batch,
        breakdown,
        subset,
        count(*) FILTER (given) AS expected,
        count(*) FILTER (called) AS calls,
        count(*) FILTER (called AND given) AS correct,
        sum(confidence) AS confidence
    FROM members
    WHERE subset IS NOT NULL
    GROUP BY batch, breakdown, subset, ec
),

pair_counts AS (
    SELECT
        batch,
        breakdown,
        subset,
        breakdown IN ('evidence', 'confidence') AS calls_only,
        sum(expected)::BIGINT AS expected,
        sum(calls)::BIGINT AS calls,
        sum(correct)::BIGINT AS correct,
        sum(confidence) / sum(calls) AS mean_confidence,
        avg(2 * correct / (calls + expected)) AS macro_f1,
        sum(expected * 2 * correct / (calls + expected)) / nullif(sum(expected), 0) AS weighted_f1
    FROM by_ec
    GROUP BY batch, breakdown, subset
),

by_enzyme AS (
    SELECT DISTINCT
        batch,
        breakdown,
        subset,
        ordinal,
        covered
    FROM members
    WHERE subset IS NOT NULL AND if(breakdown IN ('evidence', 'confidence'), enzyme, given)
),

enzyme_counts AS (
    SELECT
        batch,
        breakdown,
        subset,
        count(*) AS enzymes,
        count(*) FILTER (covered) AS covered
    FROM by_enzyme
    GROUP BY batch, breakdown, subset
),

subsets AS (
    SELECT
        p.* EXCLUDE (expected),
        coalesce(e.covered, 0) AS covered,
        coalesce(if(p.calls_only, all_enzymes.enzymes, e.enzymes), 0) AS enzymes,
        if(p.calls_only, all_pairs.expected, p.expected) AS expected,
        p.correct / nullif(p.calls, 0) AS hit_rate,
        1.96 ** 2 / nullif(p.calls, 0) AS z2_per_call
    FROM pair_counts AS p
    LEFT JOIN enzyme_counts AS e ON p.batch = e.batch AND p.breakdown = e.breakdown AND p.subset = e.subset
    LEFT JOIN pair_counts AS all_pairs
        ON p.batch = all_pairs.batch AND all_pairs.breakdown = 'level' AND all_pairs.subset = '4'
    LEFT JOIN enzyme_counts AS all_enzymes
        ON p.batch = all_enzymes.batch AND all_enzymes.breakdown = 'level' AND all_enzymes.subset = '4'
)

SELECT
    s.batch,
    s.breakdown,  -- level, class, ec, clade (the phylum, else the organism), evidence or confidence.
    s.subset,  -- The level, class, EC number, taxon id, kind of evidence or confidence band.
    coalesce(e.name, t.name) AS name,  -- Name of the class, EC number or clade, where known.
    s.enzymes,  -- Proteins with a given EC number in the subset.
    s.expected,  -- Given (protein, EC number) pairs.
    s.calls,  -- Called pairs.
    s.correct,  -- Pairs both given and called.
    s.hit_rate AS precision,  -- correct / calls.
    (
        s.hit_rate + s.z2_per_call / 2 - sqrt(s.z2_per_call * (s.hit_rate * (1 - s.hit_rate) + s.z2_per_call / 4))
    ) / (1 + s.z2_per_call) AS precision_lower,  -- Lower end of the 95% Wilson interval of precision.
    s.covered / nullif(s.enzymes, 0) AS coverage,  -- Share of the enzymes that have a call, right or wrong.
    s.correct / nullif(s.expected, 0) AS recall,  -- correct / expected.
    2 * s.correct / (s.calls + s.expected) AS f1,  -- Micro F1: the harmonic mean of precision and recall.
    if(s.calls_only, NULL, s.macro_f1) AS macro_f1,  -- Mean F1 of the EC numbers that are given or called.
    if(s.calls_only, NULL, s.weighted_f1) AS weighted_f1,  -- That mean, weighted by how often each is given.
    s.mean_confidence  -- Mean stated confidence of the calls, to compare with precision.
FROM subsets AS s
LEFT JOIN enzymes AS e ON s.subset = e.ec
LEFT JOIN taxa AS t ON if(s.breakdown = 'clade', s.subset, NULL) = t.taxon_id::VARCHAR
