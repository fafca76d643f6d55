-- One row per protein in a range of a batch's ordinals, in order.
SELECT
    ordinal,
    protein_id,
    sequence,
    description,
    taxon_id,
    fragment,
    note,
    contig,
    gene_start,
    gene_stop,
    strand
FROM stored_proteins
WHERE batch_key = $batch_key AND ordinal >= $low AND ordinal < $high
ORDER BY ordinal
