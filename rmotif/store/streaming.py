"""DuckDB's settings while rows stream in."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import duckdb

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
