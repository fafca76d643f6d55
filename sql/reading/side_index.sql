-- One row per key under which a side record is found, in order: the hash of its short id, and that of its MD5.
SELECT
    record,
    unnest(if(md5 IS NULL, [hash(short_id)], [hash(short_id), hash(md5)])) AS key
FROM incoming
ORDER BY key, record
