-- One row per GO molecular function that follows from an EC number. Join this, not ec_go, where a class such as
-- 2.1.1.- also has the terms of all its members that lack a number.
WITH functions AS (
    SELECT
        *,
        bool_or(of_class) OVER () AS marks_classes
    FROM ec_go
    -- A few terms in ec2go are processes or complexes.
    WHERE go_name IS NULL OR regexp_matches(go_name, 'activity|ase( \(.*\))?$')
),

own AS (
    SELECT
        ec,
        go_id,
        go_name
    FROM functions
    WHERE ec NOT LIKE '%-' OR of_class OR marks_classes IS NOT TRUE
    -- Of two marked terms the older is the class's. Where none is marked, only a sole term is surely its own.
    QUALIFY
        ec NOT LIKE '%-' OR count(*) OVER (PARTITION BY ec) = 1
        OR (of_class AND go_id = min(go_id) OVER (PARTITION BY ec))
),

renumbered AS (
    SELECT
        own.* REPLACE (coalesce(r.present_ec, own.ec) AS ec),
        r.present_ec IS NOT NULL AS inherited
    FROM own
    LEFT JOIN present_ecs AS r ON own.ec = r.ec
)

SELECT DISTINCT
    ec,
    go_id,  -- GO term. A number that ec2go lacks has those of its former numbers.
    go_name  -- Name of the term.
FROM renumbered
QUALIFY inherited = min(inherited) OVER (PARTITION BY ec)
