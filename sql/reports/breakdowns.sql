-- One row per subset of each batch in focus, in the order of $breakdowns; EC numbers in their numeric order.
SELECT *  -- noqa: AM04
FROM evaluation_breakdowns
ORDER BY
    list_position($breakdowns, breakdown) ASC,
    if(breakdown = 'clade', enzymes, 0) DESC,
    try_cast(string_split(if(breakdown = 'ec', subset, NULL), '.') AS INTEGER[]) ASC,
    subset ASC
