-- One row per annotated batch that has complete EC numbers of its own, with its scores over (protein, complete EC
-- number) pairs. Proteins known only by a partial number are left out. One with none counts as a non-enzyme if it is a
-- reviewed entry, and else is not scored: the column blanks says which applied.
WITH population AS (
    SELECT
        batch,
        count(*) FILTER (scored AND coalesce(given_level, 4) = 4) AS proteins,
        count(*) FILTER (scored AND given_level IS NULL) AS nonenzymes,
        count(*) FILTER (NOT scored) AS unscored,
        coalesce(sum(len(called_ecs)) FILTER (NOT scored), 0)::BIGINT AS new_calls,
        count(*) FILTER (given_level < 4) AS left_out,
        count(*) FILTER (given_level = 4 AND NOT reviewed) AS unreviewed,
        avg((len(called_ecs) > 0)::INTEGER) FILTER (scored AND given_level IS NULL) AS nonenzymes_called
    FROM judged_proteins
    GROUP BY batch
),

scores AS (
    SELECT
        *,
        sum(calls * abs(mean_confidence - precision)) FILTER (breakdown = 'confidence') OVER (
            PARTITION BY batch
        ) AS confidence_gap
    FROM evaluation_breakdowns
    QUALIFY breakdown = 'level' AND subset = '4' AND enzymes > 0
),

verdicts AS (
    SELECT
        batch,
        avg((verdict IN ('agrees', 'refines'))::INTEGER) AS borne_out
    FROM work_list
    WHERE given_ecs IS NOT NULL
    GROUP BY batch
),

cut_offs AS (
    SELECT
        batch,
        max(recall) FILTER (correct >= 0.90::DOUBLE * calls) AS recall_at_p90,
        max(recall) FILTER (correct >= 0.99::DOUBLE * calls) AS recall_at_p99
    FROM precision_coverage
    GROUP BY batch
)

SELECT
    s.batch,
    if(p.unreviewed > 0, 'agreement', 'precision') AS measure,  -- agreement, where given numbers are predictions.
    p.proteins,  -- Proteins scored, enzymes or not.
    s.enzymes,  -- How many of them have a complete EC number in the input.
    p.left_out,  -- Proteins known only by a partial EC number.
    p.unreviewed,  -- Enzymes from TrEMBL.
    s.expected,  -- Given (protein, EC number) pairs.
    s.calls,  -- Called pairs.
    s.correct,  -- Pairs both given and called.
    coalesce(s.precision, 0) AS precision,  -- correct / calls.
    coalesce(s.precision_lower, 0) AS precision_lower,  -- Lower end of the 95% Wilson interval of precision.
    s.coverage,  -- Share of the enzymes that have a complete call, right or wrong.
    s.recall,  -- correct / expected.
    s.f1,  -- Micro F1: the harmonic mean of precision and recall.
    s.macro_f1,  -- Mean F1 of the EC numbers that are given or called.
    s.weighted_f1,  -- That mean, weighted by how often each is given.
    coalesce(c.recall_at_p90, 0) AS recall_at_p90,  -- Best recall of a confidence cut-off with 90% precision.
    coalesce(c.recall_at_p99, 0) AS recall_at_p99,  -- The same with 99% precision.
    coalesce(p.nonenzymes_called, 0) AS nonenzymes_called,  -- Share of non-enzymes with a call, even a partial one.
    coalesce(s.confidence_gap / s.calls, 0) AS calibration_error,  -- Mean gap of confidence and precision, by band.
    CASE
        WHEN p.nonenzymes > 0 AND p.unscored > 0 THEN 'mixed'
        WHEN p.nonenzymes > 0 THEN 'non-enzyme'
        WHEN p.unscored > 0 THEN 'unknown'
    END AS blanks,  -- What proteins with no EC number count as: non-enzyme, unknown or mixed; NULL if there are none.
    p.nonenzymes,  -- Proteins with no EC number that count as non-enzymes.
    p.unscored,  -- Proteins with no EC number that are not scored.
    p.new_calls,  -- Calls on those, which are new and not wrong.
    coalesce(v.borne_out, 0) AS borne_out  -- Share of calls on proteins with a number that agree with it or refine it.
FROM scores AS s
INNER JOIN population AS p ON s.batch = p.batch
LEFT JOIN verdicts AS v ON s.batch = v.batch
LEFT JOIN cut_offs AS c ON s.batch = c.batch
