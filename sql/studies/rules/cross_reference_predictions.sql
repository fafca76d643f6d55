-- One row per protein and EC number that one of its entries refers to.
SELECT DISTINCT
    h.ordinal,
    x.ec
FROM interpro_hits AS h
INNER JOIN cross_references AS x ON h.interpro_id = x.interpro_id;
