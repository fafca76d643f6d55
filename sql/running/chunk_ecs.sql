-- One row per EC number given to a protein in a range of a batch's ordinals.
SELECT
    ordinal,
    ec
FROM stored_ecs
WHERE batch_key = $batch_key AND ordinal >= $low AND ordinal < $high
