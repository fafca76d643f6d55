"""Giving free space back to the file system. DuckDB reuses the space of deleted rows, but its file does not shrink."""

import shutil
from pathlib import Path

from rmotif.store.connection import ROW_GROUP_OPTION, Connection, catalog, quoted


def compact(connection: Connection, path: Path) -> None:
    """Replace the file by a fresh copy of its contents. The connection, which holds the lock, must be closed next."""
    path = path.resolve()
    copy = path.with_name(f"{path.name}.compacting")
    connection.execute("CHECKPOINT")  # A log left beside the old file would be replayed into the new one.
    _remove(copy)
    try:
        connection.execute('ATTACH {} AS "compacted/copy" ({})'.format(quoted(str(copy), "'"), ROW_GROUP_OPTION))
        connection.execute(f'COPY FROM DATABASE {catalog(connection)} TO "compacted/copy"')
        connection.execute('CHECKPOINT "compacted/copy"; DETACH "compacted/copy"')
        shutil.copymode(path, copy)
        copy.replace(path)
    finally:
        _remove(copy)


def _remove(database: Path) -> None:
    for file in (database, database.with_name(f"{database.name}.wal")):
        file.unlink(missing_ok=True)
