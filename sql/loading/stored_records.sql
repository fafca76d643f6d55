-- One row per stored protein in a range of a batch's ordinals, in order.
SELECT
    protein_id,
    sequence,
    description,
    note,
    contig,
    gene_start,
    gene_stop,
    strand,
    source_key
FROM stored_proteins
WHERE batch_key = $batch_key AND ordinal >= $low AND ordinal < $high
ORDER BY ordinal
