-- One row per source of a vocabulary, for a portable model: without the folders of the machine that it came from.
SELECT
    batch_key,
    source_key,
    if(location LIKE '%://%', location, parse_filename(location, FALSE, 'both_slash')) AS location,
    format,
    release,
    records
FROM stored_sources
WHERE batch_key IS NULL
