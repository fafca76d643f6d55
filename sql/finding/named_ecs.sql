-- One row per complete EC number in use with a name or synonym that holds all the $words.
WITH names AS (
    SELECT
        ec,
        name AS accepted,
        unnest(list_prepend(name, synonyms)) AS spelling
    FROM enzymes
    WHERE state = 'active' AND ec NOT LIKE '%-'
)

SELECT
    ec,
    bool_and(spelling != accepted) AS by_synonym
FROM names
WHERE list_bool_and(list_transform($words, LAMBDA w: contains(lower(spelling), w)))
GROUP BY ec
ORDER BY ec
