-- One row per SELECT in the list $1, with the relations that it reads and the names that it defines itself.
SELECT
    json_extract_string(tree, '$..table_name') AS relations,
    json_extract_string(tree, '$..cte_map.map[*].key') AS own
FROM (SELECT json_serialize_sql(unnest($1::VARCHAR[])) AS tree) AS parsed
