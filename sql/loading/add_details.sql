-- One row per stored protein with gaps that a repeated record or a GFF3 fills. Nothing is overwritten.
UPDATE stored_proteins AS s
SET
    reviewed = coalesce(s.reviewed, n.reviewed),
    fragment = coalesce(s.fragment, n.fragment),
    contig = coalesce(s.contig, n.contig),
    gene_start = coalesce(s.gene_start, n.gene_start),
    gene_stop = coalesce(s.gene_stop, n.gene_stop),
    strand = coalesce(s.strand, n.strand)
FROM incoming AS n
WHERE
    s.batch_key = n.batch_key AND s.ordinal = n.ordinal
    AND (
        (s.reviewed IS NULL AND n.reviewed IS NOT NULL)
        OR (s.fragment IS NULL AND n.fragment IS NOT NULL)
        OR (s.contig IS NULL AND n.contig IS NOT NULL)
    )
