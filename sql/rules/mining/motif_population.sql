-- One row per group of proteins that have the same motif items and EC numbers.
CREATE OR REPLACE TABLE population AS
SELECT
    list_filter(items, LAMBDA item: NOT starts_with(item, 'IPR')) AS items,
    ecs,
    [1] AS clades,
    ['motif'] AS rule_kinds,
    count(*) AS proteins
FROM counted
GROUP BY ALL;
