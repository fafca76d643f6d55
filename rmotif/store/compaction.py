"""Giving free space back to the file system. DuckDB reuses the space of deleted rows, but its file does not shrink."""

import shutil
from pathlib import Path

from rmotif.store.connection import STORAGE_VERSION, Connection


def compact(connection: Connection, path: Path) -> None:
    """Replace the file by a fresh copy of its contents. The connection, which holds the lock, must be closed next."""
    path = path.resolve()
    copy = path.with_name(f"{path.name}.compacting")
    [(source,)] = connection.execute("SELECT current_database()").fetchall()
    connection.execute("CHECKPOINT")  # A log left beside the old file would be replayed into the new one.
    _remove(copy)
    try:
        # ATTACH and COPY FROM DATABASE take no parameters.
        target = _quoted(f"{source} copy", '"')
        file = _quoted(str(copy), "'")
        connection.execute(f"ATTACH {file} AS {target} (STORAGE_VERSION '{STORAGE_VERSION}')")
        connection.execute("COPY FROM DATABASE {} TO {}".format(_quoted(source, '"'), target))
        connection.execute(f"CHECKPOINT {target}; DETACH {target}")
        shutil.copymode(path, copy)
        copy.replace(path)
    finally:
        _remove(copy)


def _remove(database: Path) -> None:
    for file in (database, database.with_name(f"{database.name}.wal")):
        file.unlink(missing_ok=True)


def _quoted(text: str, quote: str) -> str:
    return quote + text.replace(quote, quote * 2) + quote
