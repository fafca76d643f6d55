-- One row per complete EC number in use with a name or synonym that holds all the $words.
WITH names AS (
    SELECT
        ec,
        unnest(list_prepend(name, synonyms)) AS name
    FROM enzymes
    WHERE state = 'active' AND ec NOT LIKE '%-'
)

SELECT DISTINCT ec
FROM names
WHERE list_bool_and(list_transform($words, LAMBDA w: contains(lower(name), w)))
ORDER BY ec
