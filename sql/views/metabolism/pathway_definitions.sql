-- One row per step of a pathway. A user's pathway stands in for UniPathway's of the same id.
SELECT
    pathway_id,
    pathway,
    part_of,
    step,
    step_name,
    ecs AS given_ecs,  -- Its alternative EC numbers, as the definition gives them.
    rhea_id,  -- Its Rhea id, in any direction, where the step is a single reaction.
    source  -- UniPathway, or the path of a user's table.
FROM stored_steps
QUALIFY source != 'UniPathway' OR bool_and(source = 'UniPathway') OVER (PARTITION BY pathway_id)
