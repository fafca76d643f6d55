-- One row per EC number or class among $ecs that none of the model's families belongs to.
WITH learned AS (
    SELECT unnest(ecs) AS ec
    FROM families
    UNION
    SELECT ec FROM callable_ecs
),

covered AS (
    SELECT
        unnest(list_transform(
            [1, 2, 3, 4], LAMBDA n: array_to_string(string_split(ec, '.')[1:n], '.') || repeat('.-', 4 - n)
        )) AS ec
    FROM learned
)

SELECT asked.ec
FROM unnest($ecs::VARCHAR[]) AS asked (ec)
ANTI JOIN covered ON asked.ec = covered.ec
ORDER BY asked.ec
