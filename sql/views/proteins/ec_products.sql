-- One row per EC number or class that ENZYME lists, with the product of a call that no relative names.
SELECT
    ec,
    name AS ec_name,
    CASE
        WHEN ec NOT LIKE '%-'
            THEN if(
                regexp_matches(name, '^(?:[A-Z][a-z]{3,}|Sn|Di|Tri|Bis|Cis|All|Non|Pre|Low|Exo|Oxo|Myo)(?:[^\w]|$)'),
                lower(name[1]) || name[2:], name
            )
        -- The name of a class is a heading, and no name for a protein.
        WHEN regexp_matches(ec, '^2\.7\.([1-46]|1[0-4])\.') THEN 'kinase'
        WHEN ec = '2.1.1.-' THEN 'methyltransferase'
        WHEN ec LIKE '2.3.%' THEN 'acyltransferase'
        WHEN ec LIKE '2.4.%' THEN 'glycosyltransferase'
        WHEN ec = '2.6.1.-' THEN 'aminotransferase'
        WHEN ec = '2.7.7.-' THEN 'nucleotidyltransferase'
        WHEN ec = '3.1.1.-' THEN 'esterase'
        WHEN ec = '3.1.3.-' THEN 'phosphatase'
        WHEN ec = '3.2.1.-' THEN 'glycoside hydrolase'
        WHEN ec LIKE '3.4.%' THEN 'peptidase'
        WHEN ec IN ('3.5.1.-', '3.5.2.-') THEN 'amidohydrolase'
    END AS product  -- The name as a product; NULL for a class that has no word of its own.
FROM enzymes
