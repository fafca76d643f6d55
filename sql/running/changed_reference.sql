-- One row if the reference is not what the current model learned from. The first release recorded only the time.
SELECT m.model_id
FROM models AS m
CROSS JOIN stored_batches AS b
WHERE
    m.is_current AND b.name = 'reference' AND b.state = 'ready'
    AND coalesce(json_extract_string(m.settings, 'reference') != b.fingerprint, b.loaded_at > m.trained_at)
