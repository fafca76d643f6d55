-- One row per protein with this id or UniProt accession, the likeliest meant first: the exact id, in an annotated
-- batch, the latest loaded.
SELECT
    b.name AS batch,
    p.protein_id,
    p.sequence,
    coalesce(
        (
            SELECT list(DISTINCT h.interpro_id ORDER BY h.interpro_id)
            FROM stored_interpro_hits AS h
            WHERE h.batch_key = p.batch_key AND h.ordinal = p.ordinal
        ),
        []
    ) AS interpro,
    p.taxon_id,
    b.taxon_id AS batch_taxon_id,
    r.model_id,
    coalesce(r.fast, FALSE) AS fast,
    coalesce(p.fragment, r.fragments) AS fragment
FROM stored_proteins AS p
INNER JOIN stored_batches AS b ON p.batch_key = b.batch_key
LEFT JOIN runs AS r ON b.batch_key = r.batch_key AND r.state = 'current'
WHERE
    b.state = 'ready'
    AND coalesce(list_contains($batches::VARCHAR[], b.name), TRUE)
    AND (p.protein_id = $protein_id OR contains(p.protein_id, '|' || $protein_id || '|'))
ORDER BY p.protein_id = $protein_id DESC, r.model_id IS NULL ASC, b.batch_key DESC, p.ordinal ASC;
