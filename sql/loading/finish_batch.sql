-- One row, for a batch whose chunks are all stored: it gets its fingerprint and becomes visible.
UPDATE stored_batches
SET
    state = 'ready',
    fingerprint = $fingerprint,
    loaded_at = if(fingerprint = $fingerprint, loaded_at, current_localtimestamp())  -- Names alone are no change.
WHERE batch_key = $batch_key
