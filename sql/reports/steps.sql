-- One row per batch in focus and step, of all pathways or of $pathway_ids, with the candidates for a gap in words.
WITH gaps AS (
    SELECT
        batch,
        pathway_id,
        step,
        string_agg(
            format('{} ({} {}, {})', protein_id, status, ec, coalesce(lost_site, format('{:.2f}', confidence))), ';'
            ORDER BY rank
        ) AS candidates
    FROM pathway_gaps
    GROUP BY batch, pathway_id, step
)

SELECT
    s.* EXCLUDE (part_of),  -- noqa: AM04
    gaps.candidates
FROM pathway_steps AS s
LEFT JOIN gaps ON s.batch = gaps.batch AND s.pathway_id = gaps.pathway_id AND s.step = gaps.step
WHERE coalesce(list_contains($pathway_ids::VARCHAR[], s.pathway_id), TRUE)
ORDER BY list_position($batches, s.batch), s.pathway_id, s.step
