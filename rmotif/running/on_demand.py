"""Batches' calls for the verbs that only read them, made first where there are none."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from rmotif.progress import Progress
from rmotif.resources import granted_threads
from rmotif.store.calibration import caveats
from rmotif.store.connection import Connection, connect
from rmotif.store.selection import Wanted, listed, select_batches


class Annotated(NamedTuple):
    connection: Connection  # For reading.
    batches: list[str]
    notes: list[str]  # What a reader of their calls must know.


@contextmanager
def annotated(path: Path, wanted: Wanted, progress: Progress, threads: int | None = None) -> Iterator[Annotated]:
    threads = threads or granted_threads()
    with connect(path) as connection:
        states = select_batches(connection, wanted)
    for name in (name for name, state in states.items() if state == "loaded"):
        from rmotif.running.pipeline import annotate
        from rmotif.running.request import Request

        progress.note(f"The batch {name!r} has no calls yet, so it is annotated first.")
        annotate(path, Request(batch=name, threads=threads), progress)
    with connect(path) as connection:
        connection.execute(f"SET threads = {int(threads)}")
        notes = caveats(connection, [*states])
        if outdated := [name for name, state in states.items() if state == "outdated"]:
            notes.append(
                f"An earlier model made the calls of {listed(outdated)}. `rmotif annotate --batch NAME` renews them."
            )
        yield Annotated(connection, [*states], notes)
