-- One row: the reference protein $protein_id in its family's alignment, with the family's sites in order.
SELECT
    m.alignment,
    coalesce(
        list_sort((
            SELECT list(DISTINCT row(s.position, s.kind, s.description))
            FROM family_sites AS s
            WHERE s.family_id = m.family_id
        )),
        []
    ) AS sites
FROM family_members AS m
WHERE m.protein_id = $protein_id
ORDER BY m.family_id = $family_id DESC NULLS LAST, m.family_id ASC
LIMIT 1
