-- One row per motif found behind a protein's calls. Motif ids belong to a model, so a batch has rows only if the
-- current model annotated it.
WITH hits AS (
    SELECT
        r.batch_key,
        c.ordinal,
        unnest(c.motif_keys) AS motif_key,
        unnest(c.motif_starts) AS start,
        unnest(c.motif_scores) AS score
    FROM stored_calls AS c
    INNER JOIN runs AS r ON c.run_key = r.run_key
    WHERE r.state = 'current' AND r.model_id IN (
        SELECT m.model_id FROM models AS m
        WHERE m.is_current
    )
)

SELECT DISTINCT
    b.name AS batch,
    p.protein_id,
    'M' || h.motif_key AS motif_id,
    h.start,  -- First residue of the hit, from 1.
    h.score,  -- Score of the hit, in bits.
    h.ordinal
FROM hits AS h
INNER JOIN stored_batches AS b ON h.batch_key = b.batch_key
INNER JOIN stored_proteins AS p ON h.batch_key = p.batch_key AND h.ordinal = p.ordinal
WHERE b.state = 'ready'
