-- One row per annotated site, with the 15 residues centred on it.
SELECT
    s.batch,
    s.protein_id,
    s.kind,  -- active or binding.
    s.start,  -- First residue of the site, from 1.
    s.stop,  -- Last residue of the site.
    concat_ws(': ', s.kind, s.description) AS site_group,  -- Its kind and description.
    -- Padded first, since substr counts a start below 1 from the end.
    substr('-------' || p.sequence || '-------', (s.start + s.stop) // 2, 15) AS residues  -- With - beyond an end.
FROM sites AS s
INNER JOIN proteins AS p ON s.batch = p.batch AND s.ordinal = p.ordinal
