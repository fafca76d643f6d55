-- One row per batch and pathway: a linear route of UniPathway, or one of the user's own.
SELECT
    batch,
    pathway_id,
    pathway,
    count(*) AS steps,  -- How many steps it has.
    count(*) FILTER (state = 'found') AS found,  -- How many have a call.
    count(*) FILTER (state = 'unknown') AS unknown,  -- How many the model cannot call. The rest are absent.
    round(count(*) FILTER (state = 'found') / count(*), 4) AS completeness,  -- found / steps.
    part_of
FROM step_states
GROUP BY batch, pathway_id, pathway, part_of
