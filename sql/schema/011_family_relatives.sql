-- One row per hit of a family's representative on another family that has an EC number. An older model has none.
CREATE TABLE family_relatives (
    family_id INTEGER NOT NULL,  -- Id of the family that is hit.
    relative_id INTEGER NOT NULL,  -- Id of the family whose representative hits it.
    score INTEGER NOT NULL,  -- Score of the hit, in half bits.
    start INTEGER NOT NULL,  -- First column of the hit, from 1.
    stop INTEGER NOT NULL  -- Its last column.
);
