-- One row per protein, rule set and EC number that a matching rule gives, with the best rule that gives it.
-- A protein's prediction is that of its longest rule, which is the closest to its whole string; then the surest.
WITH matched AS (
    SELECT
        *,
        len(string_split(items, ',')) AS size
    FROM string_matches
),

placed AS (
    SELECT
        *,
        row_number() OVER (
            PARTITION BY ordinal, clade ORDER BY size DESC, confidence DESC, n DESC, ec ASC, items ASC
        ) AS place
    FROM matched
)

SELECT
    ordinal,
    protein_id,
    clade,
    ec,
    items,
    size,
    lift,
    place = 1 AS is_chosen
FROM placed
QUALIFY place = min(place) OVER (PARTITION BY ordinal, clade, ec)
ORDER BY ordinal, clade, place;
