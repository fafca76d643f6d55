-- One row per batch in focus: how many of its proteins have a sequence that the model was trained on, and how many
-- it has. A portable model has no reference batch, and knows only the members of its families.
WITH learned AS (
    SELECT md5_number_lower(p.sequence) AS digest
    FROM proteins AS p
    LEFT JOIN taxa AS t ON p.taxon_id = t.taxon_id
    WHERE
        p.batch = 'reference' AND p.fragment IS NOT TRUE AND p.reviewed IS NOT FALSE
        AND ($leave_out::INTEGER IS NULL OR NOT list_contains(t.lineage, $leave_out::INTEGER))
    UNION
    SELECT md5_number_lower(upper(replace(alignment, '-', ''))) AS digest
    FROM family_members
    WHERE $leave_out::INTEGER IS NULL
)

SELECT
    p.batch,
    count(learned.digest) AS overlap,
    count(*) AS proteins
FROM proteins AS p
INNER JOIN judged_proteins AS j ON p.batch = j.batch AND p.ordinal = j.ordinal
LEFT JOIN learned ON md5_number_lower(p.sequence) = learned.digest
WHERE list_contains($batches, p.batch)
GROUP BY p.batch
