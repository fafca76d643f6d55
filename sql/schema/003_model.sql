-- The linter does not know USING COMPRESSION.
-- noqa: disable=PRS

-- One row per model ever trained here. The other model tables hold the current one only.
CREATE TABLE models (
    model_id VARCHAR NOT NULL,  -- Hash of the model's content.
    is_current BOOLEAN NOT NULL,  -- Whether this is the model that annotate uses.
    trained_at TIMESTAMP DEFAULT current_localtimestamp(),  -- When training ended.
    rmotif_version VARCHAR NOT NULL,  -- Release that trained it.
    proteins INTEGER NOT NULL,  -- How many reference proteins it learned from.
    releases VARCHAR,  -- Releases of its sources, where known.
    threshold DOUBLE NOT NULL,  -- Lowest confidence of a call.
    settings VARCHAR NOT NULL  -- Training settings, as JSON.
);

-- One row per AAindex property and amino acid.
CREATE TABLE aaindex (
    property_id VARCHAR NOT NULL,  -- AAindex accession.
    amino_acid VARCHAR NOT NULL,  -- One-letter code.
    value DOUBLE NOT NULL,  -- Value as published.
    selected BOOLEAN NOT NULL  -- Whether the property is in the model's fuzzy context.
);

-- One row per family: aligned reference proteins with the same EC numbers. A family with none is a decoy.
CREATE TABLE families (
    family_id INTEGER NOT NULL,  -- Id of the family, from 0.
    ecs VARCHAR[] NOT NULL,  -- Its EC numbers.
    ec_starts INTEGER[] NOT NULL,  -- For each EC number, the first column of the part that carries it, from 1.
    ec_stops INTEGER[] NOT NULL,  -- For each EC number, the last column of that part.
    width INTEGER NOT NULL,  -- Number of columns: the length of its representative.
    clades INTEGER[] NOT NULL  -- Taxon ids of the broad clades that its members come from.
);

-- One row per distinct sequence in a family's alignment.
CREATE TABLE family_members (
    family_id INTEGER NOT NULL,  -- Id of the family.
    rank INTEGER NOT NULL,  -- Place in the family; 0 is the representative.
    protein_id VARCHAR NOT NULL,  -- Id of the reference protein.
    alignment VARCHAR NOT NULL USING COMPRESSION zstd  -- A3M row: upper case or - per column, lower case inserted.
);

-- One row per active or binding site of a family, annotated on a member or carried over from a relative.
CREATE TABLE family_sites (
    family_id INTEGER NOT NULL,  -- Id of the family.
    position INTEGER NOT NULL,  -- Column of the site, from 1.
    kind VARCHAR NOT NULL,  -- active or binding.
    description VARCHAR,  -- Role or ligand.
    source_id VARCHAR NOT NULL  -- Reference protein on which the site is annotated.
);

-- One row per motif: 15 columns of a family.
CREATE TABLE family_motifs (
    motif_key INTEGER NOT NULL,  -- Number of the motif, from 0; its id is M and this number.
    family_id INTEGER NOT NULL,  -- Id of the family.
    kind VARCHAR NOT NULL,  -- reactive (around a site) or conserved.
    start INTEGER NOT NULL,  -- First column, from 1.
    site INTEGER,  -- Column of a reactive motif's site.
    site_group VARCHAR,  -- Kind and description of the site, such as "binding: ATP".
    pattern VARCHAR NOT NULL USING COMPRESSION zstd  -- Completed substitution groups, such as x[FILMV]C.
);

-- One row per array of the fitted classifier.
CREATE TABLE classifier_arrays (
    name VARCHAR NOT NULL,  -- Name of the array.
    numbers DOUBLE[] NOT NULL  -- Its values.
);
