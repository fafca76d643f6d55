-- One row: whether the database is as `export model` writes it, with no batch and no table or view of a user's.
SELECT
    NOT EXISTS (SELECT 1 FROM stored_batches)
    AND NOT EXISTS (
        SELECT 1 FROM duckdb_tables()
        WHERE NOT temporary AND comment IS NULL
    )
    AND NOT EXISTS (
        SELECT 1 FROM duckdb_views()
        WHERE NOT temporary AND NOT internal AND comment IS NULL
    ) AS holds_only_a_model
