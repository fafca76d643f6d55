-- One row: whether the database has a reference other than the bundled sample, or a model without a reference.
WITH reference_files AS (
    SELECT s.location
    FROM stored_sources AS s
    INNER JOIN stored_batches AS b ON s.batch_key = b.batch_key
    WHERE b.name = 'reference'
)

SELECT
    coalesce(
        bool_or(NOT ends_with(replace(location, '\', '/'), 'db/sample/reference.tsv.gz')),
        EXISTS (SELECT 1 FROM models)
    ) AS has_own_reference
FROM reference_files;
