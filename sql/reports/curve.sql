-- One row per point drawn of the precision-coverage curve of the batch in focus: one per half percent of coverage.
SELECT
    min_confidence,
    precision,
    coverage
FROM precision_coverage
QUALIFY row_number() OVER (PARTITION BY floor(coverage * 200) ORDER BY min_confidence) = 1
ORDER BY min_confidence DESC
