-- One row per protein of a fully loaded batch.
SELECT
    b.name AS batch,
    p.protein_id,
    p.sequence,  -- Residues in upper case.
    coalesce(p.taxon_id, b.taxon_id) AS taxon_id,  -- NCBI taxon id of the organism.
    p.description,  -- The rest of the header, or the protein's name.
    p.reviewed,  -- True for Swiss-Prot, false for TrEMBL, NULL where the input does not say.
    p.fragment,  -- Whether the input marks the sequence as incomplete.
    p.note,  -- What was changed in reading it.
    p.contig,  -- The contig that encodes it.
    p.gene_start,  -- First base of its CDS, from 1.
    p.gene_stop,  -- Last base of its CDS.
    p.strand,  -- 1 or -1.
    p.ordinal,
    -- A UniProt FASTA header holds the three names, so they are not stored a second time.
    coalesce(
        p.gene, nullif(regexp_extract(p.description, ' OX=\d+ GN=(.+?)(?: PE=|$)', 1), '')
    ) AS gene,  -- Name of its gene.
    coalesce(
        p.entry_name, nullif(regexp_extract(p.protein_id, '^(?:sp|tr)\|[^|]+\|(.+)', 1), '')
    ) AS entry_name,  -- UniProt's entry name, such as TRPA_ECOLI.
    coalesce(
        p.organism, nullif(regexp_extract(p.description, '\bOS=(.+?) OX=\d', 1), '')
    ) AS organism  -- Name of its organism.
FROM stored_proteins AS p
INNER JOIN stored_batches AS b ON p.batch_key = b.batch_key
WHERE b.state = 'ready'
