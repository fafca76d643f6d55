-- One row: a checksum of the ids and sequences of a batch's first $proteins proteins, in their order.
SELECT sum(hash(ordinal, protein_id, sequence)) AS checksum
FROM stored_proteins
WHERE batch_key = $batch_key AND ordinal < $proteins
