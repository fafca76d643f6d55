"""Streaming Arrow rows into DuckDB, in flat memory."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import duckdb
import pyarrow as pa

from rmotif.store.connection import Connection

_SETTINGS = {"threads": "2", "memory_limit": "160MB"}


@contextmanager
def small_cache(connection: Connection) -> Iterator[None]:
    """Left alone, DuckDB keeps all that a transaction has written in memory, up to most of the machine's."""
    before = {name: connection.execute("SELECT current_setting(?)", [name]).fetchall()[0][0] for name in _SETTINGS}
    for name, value in _SETTINGS.items():
        connection.execute(f"SET {name} = ?", [value])
    try:
        yield
    finally:
        with suppress(duckdb.Error):  # An error that has ended the transaction is the one to report.
            for name, value in before.items():
                connection.execute(f"SET {name} = ?", [value])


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
