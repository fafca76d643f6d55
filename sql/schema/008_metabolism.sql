-- One row per link from a Rhea reaction to another database, and per file that gave it.
CREATE TABLE rhea_links (
    source VARCHAR NOT NULL,  -- Format of the file that it came from.
    rhea_id INTEGER NOT NULL,  -- Master id of the reaction, which has no direction.
    directed_id INTEGER NOT NULL,  -- The id, of the reaction's four, that the link hangs on.
    database VARCHAR NOT NULL,  -- EC, KEGG or MetaCyc.
    other_id VARCHAR NOT NULL  -- The id there.
);

-- One row per Rhea reaction, with its id in each direction.
CREATE TABLE rhea_directions (
    rhea_id INTEGER NOT NULL,  -- Master id, which has no direction.
    left_to_right INTEGER NOT NULL,  -- Id of the reaction from left to right.
    right_to_left INTEGER NOT NULL,  -- Id of the reaction from right to left.
    bidirectional INTEGER NOT NULL  -- Id of the reversible reaction.
);

-- One row per step of a pathway, as its source defines it.
CREATE TABLE stored_steps (
    source VARCHAR NOT NULL,  -- UniPathway, or the path of a user's table.
    pathway_id VARCHAR NOT NULL,  -- Id of the pathway.
    pathway VARCHAR NOT NULL,  -- Its name.
    part_of VARCHAR,  -- The wider pathways that it is a route of.
    step INTEGER NOT NULL,  -- Place of the step.
    step_name VARCHAR,  -- What the step does.
    ecs VARCHAR[] NOT NULL,  -- Its alternative EC numbers, as given.
    rhea_id INTEGER  -- Its Rhea id, in any direction, where the step is a single reaction.
);

ALTER TABLE enzymes ADD COLUMN synonyms VARCHAR[];  -- Other names.
ALTER TABLE ec_go ADD COLUMN go_name VARCHAR;  -- Name of the term.
ALTER TABLE ec_go ADD COLUMN of_class BOOLEAN;  -- Whether ec2go marks the term as the class's own.

-- The first release did not record whether training had clades to hold out. The model's families tell.
UPDATE models
SET
    settings = json_merge_patch(
        settings,
        json_object(
            'clades_held_out',
            (
                SELECT count(DISTINCT f.clades) > 1 FROM families AS f
                WHERE len(f.clades) > 0
            )
        )
    )
WHERE is_current AND NOT json_exists(settings, 'clades_held_out');
