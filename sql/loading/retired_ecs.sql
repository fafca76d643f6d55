-- One row per fate of the retired EC numbers that a batch's sources give, from a source on.
SELECT
    r.fate,
    list(DISTINCT concat_ws(' to ', r.ec, r.present_ec)) AS numbers
FROM stored_ecs AS e
INNER JOIN present_ecs AS r ON e.ec = r.ec
WHERE e.batch_key = $batch_key AND e.source_key >= $first_source  -- noqa: RF02
GROUP BY r.fate
ORDER BY r.fate DESC
