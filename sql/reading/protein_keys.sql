-- One row per protein, with its keys as `side_index` makes them.
SELECT
    hash(short_id) AS short_id_key,
    md5(sequence) AS md5,
    hash(md5) AS md5_key
FROM incoming
