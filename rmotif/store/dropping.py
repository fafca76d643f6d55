"""Removing batches, and giving their space back."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import duckdb

from rmotif.errors import RmotifError
from rmotif.progress import Progress
from rmotif.running import runs
from rmotif.store import batches
from rmotif.store.compaction import compact
from rmotif.store.connection import Connection, connect, transaction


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


def unknown_batch(connection: Connection, name: str) -> RmotifError:
    names = [known for (known,) in connection.execute("SELECT DISTINCT name FROM stored_batches ORDER BY 1").fetchall()]
    if name in names:
        return RmotifError(f"The batch {name!r} is unfinished. To go on, repeat the command that started it.")
    listed = f"The batches are: {', '.join(names[:20])}{', ...' * (len(names) > 20)}." if names else "There are none."
    return RmotifError(f"There is no batch {name!r}. {listed}")


def _remove(connection: Connection, name: str, unfinished: bool) -> None:
    found = connection.execute("SELECT batch_key, state FROM stored_batches WHERE name = ?", [name]).fetchall()
    if not found:
        raise unknown_batch(connection, name)
    for place, _ in runs.interrupted(connection):
        if place.batch == name:
            runs.delete(connection, place.run_key)
    for batch_key, state in found:
        if not unfinished or state != "ready":
            batches.delete(connection, batch_key)
