-- One row if the name or gene of any protein in the model holds all the $words.
SELECT protein_id
FROM member_names
WHERE list_bool_and(list_transform($words, LAMBDA w: contains(lower(concat_ws(' ', name, gene)), w)))
ORDER BY protein_id
LIMIT 1
