-- Per-protein tables have no keys or indexes: those would have to fit in memory.

-- One row per migration applied. The highest version is the file's format version.
CREATE TABLE migrations (
    version INTEGER NOT NULL,  -- Number of the file in sql/schema.
    applied_at TIMESTAMP DEFAULT current_localtimestamp()  -- When it was applied.
);

-- One row per view that rmotif manages.
CREATE TABLE installed_views (
    name VARCHAR NOT NULL,  -- Name of the view.
    digest VARCHAR NOT NULL  -- Hash of its definition, to notice when a release has changed it.
);

CREATE SEQUENCE batch_keys;

-- One row per batch, finished or not. A name has at most one ready batch.
CREATE TABLE stored_batches (
    batch_key INTEGER NOT NULL,  -- Key that the batch's rows carry.
    name VARCHAR NOT NULL,  -- Name of the batch.
    state VARCHAR NOT NULL,  -- loading (hidden from the views) or ready.
    fingerprint VARCHAR,  -- Hash of the batch's content.
    taxon_id INTEGER,  -- Taxon given for the whole batch, which stands in where a protein has none.
    loaded_at TIMESTAMP DEFAULT current_localtimestamp()  -- When it was loaded.
);

-- One row per numbered chunk of a batch's proteins.
CREATE TABLE stored_chunks (
    batch_key INTEGER NOT NULL,  -- Key of the batch.
    chunk INTEGER NOT NULL,  -- Number of the chunk, from 0.
    first_ordinal BIGINT NOT NULL,  -- Ordinal of its first protein.
    proteins INTEGER NOT NULL,  -- How many proteins it holds.
    digest VARCHAR NOT NULL  -- Hash of its content, to tell whether the input has changed.
);

-- One row per file or download that went into a batch or a vocabulary.
CREATE TABLE stored_sources (
    batch_key INTEGER,  -- Key of the batch; NULL for a vocabulary.
    source_key INTEGER NOT NULL,  -- Number of the source within its batch.
    location VARCHAR NOT NULL,  -- Absolute path or URL.
    format VARCHAR NOT NULL,  -- Format that it was read as.
    release VARCHAR,  -- Release of the source database, where known.
    records BIGINT  -- How many records were read from it.
);

-- One row per protein of a batch.
CREATE TABLE stored_proteins (
    batch_key INTEGER NOT NULL,  -- Key of the batch.
    ordinal BIGINT NOT NULL,  -- The protein's place in its batch, from 0.
    source_key INTEGER NOT NULL,  -- Number of the source that it came from.
    protein_id VARCHAR NOT NULL,  -- The id, as given in the input.
    sequence VARCHAR NOT NULL,  -- Residues in upper case, without gaps or a final stop; may be empty.
    description VARCHAR,  -- The rest of the header, or the protein's name.
    taxon_id INTEGER,  -- NCBI taxon id of the organism.
    reviewed BOOLEAN,  -- True for Swiss-Prot, false for TrEMBL, NULL where the input does not say.
    fragment BOOLEAN,  -- Whether the input marks the sequence as incomplete.
    note VARCHAR,  -- What was changed in reading it, such as an inner stop read as X.
    contig VARCHAR,  -- The contig that encodes it.
    gene_start BIGINT,  -- First base of its CDS, from 1.
    gene_stop BIGINT,  -- Last base of its CDS.
    strand TINYINT  -- 1 or -1.
);

-- One row per EC number that the input gives a protein.
CREATE TABLE stored_ecs (
    batch_key INTEGER NOT NULL,  -- Key of the batch.
    ordinal BIGINT NOT NULL,  -- The protein's place in its batch.
    ec VARCHAR NOT NULL,  -- EC number with four fields, as given: a transferred one is not mapped here.
    source_key INTEGER  -- Number of the source whose record gave it.
);

-- One row per active or binding site.
CREATE TABLE stored_sites (
    batch_key INTEGER NOT NULL,  -- Key of the batch.
    ordinal BIGINT NOT NULL,  -- The protein's place in its batch.
    kind VARCHAR NOT NULL,  -- active or binding.
    start INTEGER NOT NULL,  -- First residue, from 1.
    stop INTEGER NOT NULL,  -- Last residue.
    description VARCHAR  -- Role of an active site, or ligand of a binding site.
);

-- One row per match of an InterPro entry to a protein.
CREATE TABLE stored_interpro_hits (
    batch_key INTEGER NOT NULL,  -- Key of the batch.
    ordinal BIGINT NOT NULL,  -- The protein's place in its batch.
    interpro_id VARCHAR NOT NULL,  -- Accession of the entry.
    start INTEGER,  -- First residue, from 1, where the input gives it.
    stop INTEGER  -- Last residue.
);

-- One row per taxon that any loaded lineage names.
CREATE TABLE taxa (
    taxon_id INTEGER NOT NULL,  -- NCBI taxon id.
    name VARCHAR,  -- Scientific name.
    rank VARCHAR,  -- Rank, such as phylum.
    lineage INTEGER[] NOT NULL,  -- Ids from the top of the tree down to this taxon itself, without the root, 1.
    lineage_names VARCHAR[]  -- Where no file gave the lineage's ids, the names by which it was placed; else NULL.
);
