"""Removing batches, and giving their space back."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import duckdb

from rmotif.errors import RmotifError
from rmotif.progress import Progress
from rmotif.store import batches, runs
from rmotif.store.connection import ROW_GROUP_OPTION, Connection, catalog, connect, quoted, transaction
from rmotif.store.selection import unknown_batch


@dataclass(frozen=True)
class Dropped:
    batches: tuple[str, ...]
    size_before: int
    size_after: int


def drop(path: Path, names: Sequence[str], *, unfinished: bool, shrink: bool, progress: Progress) -> Dropped:
    if not names:
        raise RmotifError("Name the batches to drop. `rmotif info` lists them.")
    names = tuple(dict.fromkeys(names))
    with connect(path, write=path.exists()) as connection:  # Read-only, a missing database is an error, not created.
        connection.execute("CHECKPOINT")
        size_before = path.stat().st_size
        with transaction(connection):
            for name in names:
                _remove(connection, name, unfinished)
        try:
            if shrink:
                with progress.task("Reclaiming space"):
                    compact(connection, path)
        except (duckdb.IOException, OSError) as error:
            progress.note(f"The file could not be rewritten smaller ({error}). Later batches will reuse the space.")
    return Dropped(names, size_before, path.stat().st_size)


def _remove(connection: Connection, name: str, unfinished: bool) -> None:
    found = connection.execute("SELECT batch_key, state FROM stored_batches WHERE name = ?", [name]).fetchall()
    if not found:
        raise unknown_batch(connection, name)
    for checkpoint, _ in runs.interrupted(connection):
        if checkpoint.batch == name:
            runs.delete(connection, checkpoint.run_key)
    for batch_key, state in found:
        if not unfinished or state != "ready":
            batches.delete(connection, batch_key)


def compact(connection: Connection, path: Path) -> None:
    """DuckDB's file never shrinks, so replace it by a copy. The connection, which holds the lock, must close next."""
    path = path.resolve()
    copy = path.with_name(f"{path.name}.compacting")
    connection.execute("CHECKPOINT")  # A log left beside the old file would be replayed into the new one.
    _unlink(copy)
    try:
        connection.execute('ATTACH {} AS "compacted/copy" ({})'.format(quoted(str(copy), "'"), ROW_GROUP_OPTION))
        connection.execute(f'COPY FROM DATABASE {catalog(connection)} TO "compacted/copy"')
        connection.execute('CHECKPOINT "compacted/copy"; DETACH "compacted/copy"')
        shutil.copymode(path, copy)
        copy.replace(path)
    finally:
        _unlink(copy)


def _unlink(database: Path) -> None:
    for file in (database, database.with_name(f"{database.name}.wal")):
        file.unlink(missing_ok=True)
