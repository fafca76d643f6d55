-- One row per EC number that is called in each batch in focus, as ordered in $batches.
SELECT *  -- noqa: AM04
FROM batch_reactions
ORDER BY list_position($batches, batch), try_cast(string_split(ec, '.') AS INTEGER[]), ec
