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

keyed AS (
    SELECT
        j.*,
        j.level::VARCHAR AS by_level,
        if(j.level = 4, j.ec[1] || '.-.-.-', NULL) AS by_class,
        if(j.level = 4, j.ec, NULL) AS by_ec,
        if(j.level = 4, coalesce(phyla.phylum_id::VARCHAR, j.taxon_id::VARCHAR, 'unknown'), NULL) AS by_clade,
        if(j.level = 4, j.evidence, NULL) AS by_evidence,
        least(floor(j.confidence * 10), 9) / 10 AS band,
        if(j.level = 4 AND j.called, format('{:.1f}-{:.1f}', band, band + 0.1), NULL) AS by_confidence  -- noqa: RF02
    FROM judged_pairs AS j
    LEFT JOIN phyla ON j.taxon_id = phyla.taxon_id
),

members AS (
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

counts AS (
    SELECT
        batch,
        breakdown,
        subset,
        breakdown IN ('evidence', 'confidence') AS calls_only,
        grouping(ec) = 1 AS all_ecs,
        count(DISTINCT ordinal) FILTER (given) AS enzymes,
        count(DISTINCT ordinal) FILTER (covered AND if(breakdown IN ('class', 'ec'), given, enzyme)) AS covered,
        count(*) FILTER (given) AS expected,
        count(*) FILTER (called) AS calls,
        count(*) FILTER (called AND given) AS correct,
        avg(confidence) AS mean_confidence
    FROM members
    WHERE subset IS NOT NULL
    GROUP BY GROUPING SETS ((batch, breakdown, subset), (batch, breakdown, subset, ec))
),

averages AS (
    SELECT
        batch,
        breakdown,
        subset,
        avg(2 * correct / (calls + expected)) AS macro_f1,
        sum(expected * 2 * correct / (calls + expected)) / nullif(sum(expected), 0) AS weighted_f1
    FROM counts
    WHERE NOT all_ecs AND NOT calls_only
    GROUP BY batch, breakdown, subset
),

subsets AS (
    SELECT
        * EXCLUDE (enzymes, expected),
        if(calls_only, max(enzymes) FILTER (breakdown = 'level' AND subset = '4') OVER whole, enzymes) AS enzymes,
        if(calls_only, max(expected) FILTER (breakdown = 'level' AND subset = '4') OVER whole, expected) AS expected,
        correct / nullif(calls, 0) AS hit_rate,
        1.96 ** 2 / nullif(calls, 0) AS z2_per_call
    FROM counts
    WHERE all_ecs
    WINDOW whole AS (PARTITION BY batch)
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
    a.macro_f1,  -- Mean F1 of the EC numbers that are given or called.
    a.weighted_f1,  -- That mean, weighted by how often each is given.
    s.mean_confidence  -- Mean stated confidence of the calls, to compare with precision.
FROM subsets AS s
LEFT JOIN averages AS a ON s.batch = a.batch AND s.breakdown = a.breakdown AND s.subset = a.subset
LEFT JOIN enzymes AS e ON s.subset = e.ec
LEFT JOIN taxa AS t ON if(s.breakdown = 'clade', s.subset, NULL) = t.taxon_id::VARCHAR
