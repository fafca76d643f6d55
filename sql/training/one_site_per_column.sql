-- One row per column of a family that has a site. Of the sites proposed for it, an active one beats a binding one,
-- the family's own beats a relative's, and then the commonest description wins.
WITH counted AS (
    SELECT
        family_id,
        position,
        kind,
        description,
        min(remoteness) AS remoteness,
        count(*) AS proposals,
        first(source_id ORDER BY remoteness, source_id) AS source_id
    FROM proposed_sites
    GROUP BY family_id, position, kind, description
)

SELECT
    family_id::INTEGER AS family_id,
    position::INTEGER AS position,
    kind,
    description,
    source_id
FROM counted
QUALIFY
    row_number() OVER (
        PARTITION BY family_id, position
        ORDER BY kind ASC, description IS NULL ASC, remoteness ASC, proposals DESC, description ASC
    ) = 1
ORDER BY family_id, position;
