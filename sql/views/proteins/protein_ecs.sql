-- One row per EC number that the input gives a protein; never a prediction.
WITH given AS (
    SELECT
        e.batch_key,
        e.ordinal,
        coalesce(r.present_ec, e.ec) AS ec,
        min(e.ec) AS given_ec,
        min(r.fate) AS fate
    FROM stored_ecs AS e
    LEFT JOIN present_ecs AS r ON e.ec = r.ec
    GROUP BY e.batch_key, e.ordinal, coalesce(r.present_ec, e.ec)
)

SELECT
    b.name AS batch,
    p.protein_id,
    e.ec,  -- EC number; a transferred one under its present number, where ENZYME is loaded.
    p.ordinal,
    e.given_ec,  -- The number that the input has.
    e.fate  -- transferred, split or deleted, if ENZYME has retired that number.
FROM given AS e
INNER JOIN stored_batches AS b ON e.batch_key = b.batch_key
INNER JOIN stored_proteins AS p ON e.batch_key = p.batch_key AND e.ordinal = p.ordinal
WHERE b.state = 'ready'
