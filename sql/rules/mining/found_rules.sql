-- One row per rule found so far, with the columns of stored_rules.
CREATE TABLE found_rules (
    clade INTEGER,
    items VARCHAR[],
    ec VARCHAR,
    kind VARCHAR,
    n INTEGER,
    n_items INTEGER,
    n_ec INTEGER,
    population INTEGER,
    rarest_item VARCHAR,
    superseded_in INTEGER[]
);
