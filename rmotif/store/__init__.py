"""The DuckDB file: connections, migrations, views and batches."""
