-- One row per stored call of the runs in the list $1, with its protein, and `row` as that protein's ordinal.
SELECT
    c.* EXCLUDE (ordinal),  -- noqa: AM04
    c.ordinal::INTEGER AS row,
    p.protein_id,
    p.note
FROM stored_calls AS c
INNER JOIN runs AS r ON c.run_key = r.run_key
INNER JOIN stored_proteins AS p ON r.batch_key = p.batch_key AND c.ordinal = p.ordinal
WHERE list_contains($1, r.run_key)
