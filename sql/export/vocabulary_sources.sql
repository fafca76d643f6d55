-- One row per source of a vocabulary, for a portable model: without the folders of the machine that it came from.
SELECT * REPLACE (if(location LIKE '%://%', location, parse_filename(location, FALSE, 'both_slash')) AS location)
FROM stored_sources
WHERE batch_key IS NULL
