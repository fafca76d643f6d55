-- One row per motif of the current model.
SELECT
    'M' || m.motif_key AS motif_id,
    m.kind,  -- reactive (around a site) or conserved.
    nullif(array_to_string(f.ecs, ';'), '') AS ec,  -- Its family's EC numbers, joined by ;. NULL for a decoy.
    m.site_group,  -- Kind and description of a reactive motif's site.
    m.pattern,  -- Completed substitution groups; x is any residue.
    replace(m.pattern, 'x', '.') AS regex,  -- The pattern for regexp_matches.
    m.family_id,
    m.start,  -- First column in the family's alignment, from 1.
    m.site - m.start + 1 AS site_position  -- Place of the site within the motif, from 1.
FROM family_motifs AS m
INNER JOIN families AS f ON m.family_id = f.family_id
