-- One row per motif drawn for $batches: one for each of $rows EC numbers, taking active sites before other
-- sites, and then the motifs behind most calls and with most sequences.
WITH found AS (
    SELECT
        ec,
        unnest(string_split(motif_ids, ',')) AS motif_id
    FROM annotations
    WHERE list_contains($batches, batch) AND status = 'called'
),

counted AS (
    SELECT
        ec,
        motif_id,
        count(*) AS proteins
    FROM found
    GROUP BY ec, motif_id
),

sizes AS (
    SELECT
        family_id,
        count(*) AS members
    FROM family_members
    GROUP BY family_id
),

ranked AS (
    SELECT
        m.motif_id,
        m.family_id,
        m.start,
        m.site_group,
        m.site_position,
        m.pattern,
        counted.ec,
        counted.proteins,
        row_number() OVER (
            ORDER BY
                m.site_group LIKE 'active%' DESC NULLS LAST, counted.proteins DESC, sizes.members DESC, m.motif_id ASC
        ) AS place
    FROM counted
    INNER JOIN motifs AS m ON counted.motif_id = m.motif_id
    INNER JOIN sizes ON m.family_id = sizes.family_id
),

chosen AS (
    SELECT *
    FROM ranked
    QUALIFY place = min(place) OVER (PARTITION BY ec)
    ORDER BY place
    LIMIT $rows
)

SELECT
    c.motif_id,
    c.ec,
    e.name AS ec_name,
    c.site_group,
    c.site_position,
    c.pattern,
    c.proteins,
    -- The padding stands for columns before the family's first and after its last.
    list(
        rpad(substr(repeat('-', 15) || regexp_replace(f.alignment, '[a-z]', '', 'g'), c.start + 15, 15), 15, '-')
    ) AS block
FROM chosen AS c
INNER JOIN family_members AS f ON c.family_id = f.family_id
LEFT JOIN enzymes AS e ON c.ec = e.ec
GROUP BY ALL
ORDER BY min(c.place)
