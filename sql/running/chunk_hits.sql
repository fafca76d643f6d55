-- One row per InterPro hit of a protein in a range of a batch's ordinals.
SELECT
    ordinal,
    interpro_id
FROM stored_interpro_hits
WHERE batch_key = $batch_key AND ordinal >= $low AND ordinal < $high
