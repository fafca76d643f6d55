-- One row per source whose proteins are carried over to a new batch, numbered after that batch's own.
INSERT INTO stored_sources BY NAME
SELECT
    $new_key AS batch_key,
    source_key + $shift AS source_key,
    location,
    format,
    release,
    records
FROM stored_sources
WHERE batch_key = $old_key AND list_contains($source_keys, source_key)
