-- One row per call of the batches in focus that a curator should look at: the $rows most confident.
SELECT
    batch,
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
ORDER BY confidence DESC, batch ASC, ordinal ASC, ec ASC
LIMIT $rows
