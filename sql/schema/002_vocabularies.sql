-- One row per EC number or class (such as 2.7.1.-) that ENZYME lists.
CREATE TABLE enzymes (
    ec VARCHAR NOT NULL,  -- EC number with four fields.
    name VARCHAR,  -- Accepted name.
    state VARCHAR NOT NULL,  -- active, transferred or deleted.
    successors VARCHAR[]  -- The numbers that a transferred entry went to.
);

-- One row per InterPro entry in InterPro's entry list.
CREATE TABLE interpro_entries (
    interpro_id VARCHAR NOT NULL,  -- Accession of the entry.
    type VARCHAR NOT NULL,  -- Type, as in the list: Family, Domain, Homologous_superfamily and so on.
    name VARCHAR  -- Name of the entry.
);

-- One row per edge of InterPro's parent/child tree.
CREATE TABLE interpro_parents (
    interpro_id VARCHAR NOT NULL,  -- Accession of the child.
    parent_id VARCHAR NOT NULL  -- Accession of its parent.
);

-- One row per GO term that interpro2go gives an InterPro entry.
CREATE TABLE interpro_go (
    interpro_id VARCHAR NOT NULL,  -- Accession of the entry.
    go_id VARCHAR NOT NULL  -- GO term.
);

-- One row per GO term that ec2go gives an EC number.
CREATE TABLE ec_go (
    ec VARCHAR NOT NULL,  -- EC number with four fields.
    go_id VARCHAR NOT NULL  -- GO term.
);
