"""Removing batches, and giving their space back."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rmotif.errors import RmotifError
from rmotif.progress import Progress
from rmotif.store import batches, runs
from rmotif.store.connection import Connection, require_database, transaction
from rmotif.store.selection import select_batches
from rmotif.store.writer import open_writer


@dataclass(frozen=True)
class Dropped:
    batches: tuple[str, ...]
    size_before: int
    size_after: int


def drop(path: Path, wanted: Sequence[str], *, unfinished: bool, shrink: bool, progress: Progress) -> Dropped:
    if not wanted:
        raise RmotifError("Name the batches to drop. `rmotif info` lists them.")
    require_database(path)
    with open_writer(path) as writer:
        with writer.session() as connection, transaction(connection):
            size_before = path.stat().st_size
            names = tuple(select_batches(connection, wanted, unfinished=True))
            for name in names:
                _remove(connection, name, unfinished)
        try:
            if shrink:
                with progress.task("Reclaiming space"):
                    writer.compact()
        except (RmotifError, OSError) as error:
            progress.note(
                f"The batches are dropped, and later ones will reuse their space. The file could not shrink. {error}"
            )
    return Dropped(names, size_before, path.stat().st_size)


def _remove(connection: Connection, name: str, unfinished: bool) -> None:
    found = connection.execute("SELECT batch_key, state FROM stored_batches WHERE name = ?", [name]).fetchall()
    for checkpoint, _ in runs.interrupted(connection):
        if checkpoint.batch == name:
            runs.delete(connection, checkpoint.run_key)
    for batch_key, state in found:
        if not unfinished or state != "ready":
            batches.delete(connection, batch_key)
