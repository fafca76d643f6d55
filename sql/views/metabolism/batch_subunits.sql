-- One row per EC number that a batch has on a subunit of a complex, if the current model made the calls.
WITH carried AS (
    SELECT
        family_id,
        unnest(ecs) AS ec
    FROM families
),

usual AS (
    SELECT
        coalesce(r.present_ec, carried.ec) AS ec,
        s.complex,
        s.subunit,
        sum(s.members) AS members
    FROM family_subunits AS s
    INNER JOIN carried ON s.family_id = carried.family_id
    LEFT JOIN present_ecs AS r ON carried.ec = r.ec
    GROUP BY ALL
),

partners AS (
    SELECT
        ec,
        complex,
        subunit
    FROM usual
    -- A subunit that few organisms have is not expected.
    QUALIFY 3 * members >= max(members) OVER (PARTITION BY ec, complex)
),

found AS (
    SELECT
        e.batch,
        e.ec,
        list_sort(list_distinct(list(s.subunit))) AS subunits,
        list_distinct(list(s.complex)) AS complexes,
        bool_and(s.subunit IS NOT NULL) AS all_named
    FROM ec_evidence AS e
    INNER JOIN models AS m ON e.model_id = m.model_id
    LEFT JOIN member_names AS n ON e.nearest_id = n.protein_id
    -- A family can hold both subunits and relatives that work alone. The nearest one tells which this is.
    LEFT JOIN family_subunits AS s
        ON if(regexp_matches(coalesce(n.name, 'chain'), 'subunit|chain|component'), e.family_id, NULL) = s.family_id
    WHERE e.status = 'called' AND m.is_current
    GROUP BY e.batch, e.ec
    HAVING count(s.subunit) > 0
)

SELECT
    found.batch,
    found.ec,
    any_value(found.subunits) AS subunits,  -- The subunits that have a call.
    list_sort(list_distinct(
        list(p.subunit)
    )) AS missing_subunits  -- Their usual partners that have none; empty if another protein may be a fusion of them.
FROM found
LEFT JOIN partners AS p
    ON
        found.ec = p.ec AND found.all_named
        AND list_contains(found.complexes, p.complex) AND NOT list_contains(found.subunits, p.subunit)
GROUP BY found.batch, found.ec
