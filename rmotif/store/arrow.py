"""Handing Arrow rows to SQL."""

import pyarrow as pa

from rmotif.store.connection import Connection


def run_on(connection: Connection, rows: pa.Table, sql: str) -> int:
    """Run a statement that reads `rows` as the relation `incoming`. Returns how many rows it changed."""
    if not len(rows):
        return 0
    connection.register("incoming", rows)
    changed = connection.execute(sql).fetchall()[0][0]
    connection.unregister("incoming")
    return int(changed)
