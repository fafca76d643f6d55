-- One row per motif of an enzyme family that constrains at least one residue. Decoys name no function.
SELECT
    motif_id,
    kind,
    ec,
    site_group,
    site_position,
    pattern,
    regex,
    family_id
FROM motifs
WHERE ec IS NOT NULL AND trim(pattern, 'x') != ''
ORDER BY motif_id[2:]::INTEGER
