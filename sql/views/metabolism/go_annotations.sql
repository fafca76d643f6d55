-- One row per GO term that follows from a call.
SELECT
    e.batch,
    e.protein_id,
    t.go_id,  -- GO term.
    t.go_name,  -- Its name.
    e.ec,
    e.confidence,  -- Probability that the EC number is right.
    e.ordinal
FROM ec_evidence AS e
INNER JOIN ec_terms AS t ON e.ec = t.ec
WHERE e.status IN ('called', 'partial')
