-- One row per EC number, in numeric order, with its count of proteins in each batch in focus, as ordered in $batches.
WITH places AS (
    SELECT
        unnest($batches) AS batch,
        generate_subscripts($batches, 1) AS place
),

numbers AS (
    SELECT DISTINCT ec FROM ec_matrix
)

SELECT
    numbers.ec,
    any_value(e.name) AS ec_name,
    list(m.proteins ORDER BY c.place) AS proteins
FROM numbers
CROSS JOIN places AS c
LEFT JOIN ec_matrix AS m ON numbers.ec = m.ec AND c.batch = m.batch
LEFT JOIN enzymes AS e ON numbers.ec = e.ec
GROUP BY numbers.ec
ORDER BY try_cast(string_split(numbers.ec, '.') AS INTEGER[]), numbers.ec
