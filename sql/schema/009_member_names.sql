-- One row per family member of which a name is known, with what a protein that is nearest to it is called.
CREATE TABLE member_names (
    protein_id VARCHAR NOT NULL,  -- Id of the reference protein.
    name VARCHAR,  -- Its protein name.
    gene VARCHAR,  -- Name of its gene.
    entry_name VARCHAR,  -- Its UniProt entry name.
    organism VARCHAR,  -- Name of its organism.
    ecs VARCHAR[] NOT NULL,  -- The EC numbers of its family, and their successors.
    has_several_ecs BOOLEAN NOT NULL,  -- If so, its products fit only a protein that covers it.
    close_product VARCHAR,  -- Product for a protein that is nearly identical to it.
    product VARCHAR,  -- Product for a relative: as much of the name as its family agrees on.
    distant_product VARCHAR,  -- Product for a distant relative, without a gene symbol or an isozyme's mark.
    agreed_gene VARCHAR  -- The gene name that its family agrees on.
);
