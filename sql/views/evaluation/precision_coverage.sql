-- One row per confidence that a batch's complete calls have, with the scores of the calls at or above it.
WITH pairs AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY batch, ordinal ORDER BY confidence DESC NULLS LAST) = 1 AS best
    FROM judged_pairs
    WHERE level = 4
),

steps AS (
    SELECT
        batch,
        confidence,
        count(*) FILTER (called) AS calls,
        count(*) FILTER (given) AS expected,
        count(*) FILTER (best AND enzyme) AS enzymes
    FROM pairs
    GROUP BY batch, confidence
)

SELECT
    batch,
    confidence AS min_confidence,  -- The cut-off.
    (sum(calls) OVER above)::BIGINT AS calls,  -- Calls at or above it.
    (sum(expected) OVER above)::BIGINT AS correct,  -- How many of them the input gives.
    sum(expected) OVER above / sum(calls) OVER above AS precision,  -- correct / calls.
    sum(enzymes) OVER above / nullif(sum(enzymes) OVER whole, 0) AS coverage,  -- Share of enzymes with such a call.
    sum(expected) OVER above / nullif(sum(expected) OVER whole, 0) AS recall  -- Share of the given pairs called.
FROM steps
WINDOW
    whole AS (PARTITION BY batch),
    above AS (PARTITION BY batch ORDER BY confidence DESC NULLS LAST)
QUALIFY confidence IS NOT NULL
