-- One row per row of `calls` that is no call below $min_confidence, and a no_call for each protein left with none.
WITH kept AS (
    SELECT *
    FROM calls
    WHERE ec IS NULL OR confidence >= $min_confidence
),

emptied AS (
    SELECT
        calls.protein_id,
        'no_call' AS status,
        calls.nearest_id,
        calls.identity,
        calls.coverage,
        concat_ws('; ', 'below the minimum confidence', calls.note) AS note,
        calls.nearest_name,
        calls.nearest_organism,
        calls.batch,
        calls.place
    FROM calls
    ANTI JOIN kept ON calls.protein_id = kept.protein_id AND calls.batch IS NOT DISTINCT FROM kept.batch
    QUALIFY row_number() OVER (PARTITION BY calls.batch, calls.protein_id ORDER BY calls.place) = 1
)

SELECT * FROM kept  -- noqa: AM04, AM07
UNION ALL BY NAME
SELECT * FROM emptied
ORDER BY place
