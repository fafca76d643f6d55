-- One row per complete EC number that is called in a batch.
SELECT
    batch,
    ec,
    count(DISTINCT ordinal) AS proteins,  -- How many proteins have it.
    max(confidence) AS confidence,  -- Confidence of the surest call.
    list_sort(list_distinct(list(protein_id))) AS protein_ids  -- Those proteins.
FROM ec_evidence
WHERE status = 'called'
GROUP BY batch, ec
