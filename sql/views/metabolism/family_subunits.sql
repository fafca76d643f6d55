-- One row per family whose members' names mostly make it one subunit of a complex.
WITH names AS (
    SELECT
        m.family_id,
        regexp_replace(n.name, '(?i)^(putative|probable) |, \w+(ial|ic|al)(/\w+)?$', '', 'g') AS name,
        count(*) AS members
    FROM family_members AS m
    INNER JOIN member_names AS n ON m.protein_id = n.protein_id
    WHERE n.name IS NOT NULL
    GROUP BY ALL
),

reordered AS (
    -- From "synthase beta chain 2" and "dehydrogenase flavoprotein subunit" to "synthase subunit beta".
    SELECT
        family_id,
        members,
        regexp_replace(
            regexp_replace(
                name,
                '(?i) (alpha|beta|gamma|delta|epsilon|large|medium|small|heavy|light) (subunit|chain|component)'
                || '( \w+)?$',
                ' subunit \1'
            ),
            ' (\S+) (subunit|component)$',
            ' subunit \1'
        ) AS name
    FROM names
),

parsed AS (
    SELECT
        family_id,
        members,
        regexp_extract(
            name, '^(.+?),? (?:subunit|chain|component) ([\w''-]+?)(?:[ -]\d+)?$', ['complex', 'subunit']
        ) AS parts
    FROM reordered
),

votes AS (
    SELECT
        family_id,
        coalesce(list_position(['I', 'II', 'III', 'IV'], parts['subunit'])::VARCHAR, parts['subunit']) AS subunit,
        arg_max(lower(replace(parts['complex'], '-', ' ')), (members, parts['complex'])) AS complex,
        sum(members)::BIGINT AS members
    FROM parsed
    GROUP BY ALL
)

SELECT
    family_id,
    complex,  -- Name of the complex.
    subunit,  -- Such as alpha, large or 2.
    members  -- How many of the family's members are named so.
FROM votes
QUALIFY subunit NOT IN ('', 'protein', 'kDa') AND 2 * members > sum(members) OVER (PARTITION BY family_id)
