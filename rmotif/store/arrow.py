"""Handing Arrow rows to SQL."""

import pyarrow as pa

from rmotif.store.connection import Connection


def run_on(connection: Connection, rows: pa.Table, sql: str) -> int:
    """Run a statement that reads `rows`, once, as the relation `incoming`. Returns how many rows it changed."""
    if not len(rows):
        return 0
    # DuckDB holds what is registered until the transaction ends. A stream that has been read holds no rows.
    stream = pa.RecordBatchReader.from_batches(rows.schema, iter(rows.to_batches()))
    connection.register("incoming", stream)
    changed = connection.execute(sql).fetchall()[0][0]
    connection.unregister("incoming")
    return int(changed)
