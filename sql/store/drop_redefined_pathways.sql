-- Deletes the steps that other files of the user's gave to the pathways in $source.
DELETE FROM stored_steps
WHERE
    source NOT IN ($source, 'UniPathway')
    AND pathway_id IN (
        SELECT s.pathway_id FROM stored_steps AS s
        WHERE s.source = $source
    )
