-- One row per call of the batch in focus that a curator should look at: the $rows most confident.
SELECT
    protein_id,
    verdict,
    given_ecs,
    ec,
    ec_name,
    confidence,
    nearest_id,
    identity
FROM work_list
WHERE verdict != 'agrees'
ORDER BY confidence DESC, ordinal ASC, ec ASC
LIMIT $rows
