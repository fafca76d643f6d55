-- One row per call, and one for each protein without a call. Several rows for a protein are several activities.
SELECT
    p.batch,
    p.protein_id,
    c.ec,  -- EC number called; NULL unless the status is called or partial.
    c.confidence,  -- Probability that the EC number is right.
    c.status,  -- called, partial, site_lost, no_call or skipped.
    c.start,  -- First residue of the region behind the call.
    c.stop,  -- Last residue of that region.
    e.name AS ec_name,
    c.evidence,  -- motifs, rules or both.
    c.nearest_id,  -- The most similar reference protein found with the EC number.
    c.identity,  -- Percent identity to it.
    c.coverage,  -- Percent of it that is aligned.
    'M' || nullif(array_to_string(c.motif_keys, ',M'), '') AS motif_ids,  -- Motifs found.
    'R' || nullif(array_to_string(c.rule_keys, ',R'), '') AS rule_ids,  -- Rules that fired.
    c.lost_ec,  -- For site_lost, the EC number that the protein would have had.
    c.lost_site,  -- For site_lost, the substituted residues, such as H57A.
    nullif(concat_ws('; ', c.reason, p.note), '') AS note,  -- Why nothing was called; what reading changed.
    c.family_id,
    p.model_id,
    c.ordinal
FROM stored_calls AS c
INNER JOIN annotated_proteins AS p ON c.run_key = p.run_key AND c.ordinal = p.ordinal
LEFT JOIN enzymes AS e ON c.ec = e.ec
