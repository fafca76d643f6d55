CREATE SEQUENCE run_keys;

-- One row per annotation of a batch by a model.
CREATE TABLE runs (
    run_key INTEGER NOT NULL,  -- Key that the run's rows carry.
    batch_key INTEGER NOT NULL,  -- Key of the batch.
    model_id VARCHAR NOT NULL,  -- Id of the model.
    rmotif_version VARCHAR NOT NULL,  -- Release that made the calls.
    vocabulary VARCHAR,  -- Hash of the EC numbers that were known to be retired.
    taxon_id INTEGER,  -- Taxon that stood in where a protein had no known one.
    input VARCHAR,  -- Path of the first file; NULL for a batch annotated in place.
    proteins_done BIGINT NOT NULL DEFAULT 0,  -- How many of the batch's first proteins have their calls stored.
    last_repeat INTEGER NOT NULL DEFAULT -1,  -- The last chunk with a record that repeats one of an earlier chunk.
    state VARCHAR NOT NULL,  -- running (hidden from the views), current, or previous (kept to show what changed).
    started_at TIMESTAMP DEFAULT current_localtimestamp()  -- When it started.
);

-- One row per call, and one for each protein without a call.
CREATE TABLE stored_calls (
    run_key INTEGER NOT NULL,  -- Key of the run.
    ordinal BIGINT NOT NULL,  -- The protein's place in its batch.
    ec VARCHAR,  -- EC number called; partial where the status says so.
    confidence DOUBLE,  -- Probability that the EC number is right.
    status VARCHAR NOT NULL,  -- called, partial, site_lost, no_call or skipped.
    start INTEGER,  -- First residue of the region behind the call.
    stop INTEGER,  -- Last residue of that region.
    evidence VARCHAR,  -- motifs, rules or both.
    family_id INTEGER,  -- The family behind the call; for no_call, the best matching one.
    nearest_id VARCHAR,  -- The most similar reference protein found with the EC number, or in that family.
    identity DOUBLE,  -- Percent identity to it.
    coverage DOUBLE,  -- Percent of it that is aligned.
    motif_keys INTEGER[],  -- Motifs found.
    motif_starts INTEGER[],  -- First residue of each.
    motif_scores SMALLINT[],  -- Score of each, in bits.
    rule_keys INTEGER[],  -- Rules that fired for the EC number.
    lost_ec VARCHAR,  -- For site_lost, the EC number that the protein would have had.
    lost_site VARCHAR,  -- For site_lost, the substituted residues, such as H57A.
    reason VARCHAR  -- Why nothing was called.
);

-- One row per EC number that was considered for a protein and not called.
CREATE TABLE stored_candidates (
    run_key INTEGER NOT NULL,  -- Key of the run.
    ordinal BIGINT NOT NULL,  -- The protein's place in its batch.
    ec VARCHAR NOT NULL,  -- EC number.
    confidence DOUBLE NOT NULL,  -- Probability that it is right.
    start INTEGER,  -- First residue of the region that suggests it.
    stop INTEGER  -- Last residue of that region.
);
