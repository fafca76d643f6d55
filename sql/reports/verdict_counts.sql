-- One row per verdict on the calls of the batches in focus.
SELECT
    'verdict' AS kind,
    verdict AS label,
    count(*) AS count
FROM work_list
GROUP BY verdict
