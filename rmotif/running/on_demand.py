"""A batch's calls for the verbs that only read them, made first if it has none."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rmotif.progress import Progress
from rmotif.resources import granted_threads
from rmotif.store.connection import Connection, connect
from rmotif.store.selection import choose_batch


@contextmanager
def annotated(
    path: Path, batch: str | None, progress: Progress, threads: int | None = None
) -> Iterator[tuple[Connection, str]]:
    """A reading connection and the name of a batch that has calls."""
    threads = threads or granted_threads()
    with connect(path) as connection:
        name, state = choose_batch(connection, batch)
    if state == "loaded":
        from rmotif.running.pipeline import annotate
        from rmotif.running.request import Request

        progress.note(f"The batch {name!r} has no calls yet, so it is annotated first.")
        annotate(path, Request(batch=name, threads=threads), progress)
    elif state == "outdated":
        progress.note(f"An earlier model made these calls. `rmotif annotate --batch {name}` renews them.")
    with connect(path) as connection:
        connection.execute(f"SET threads = {int(threads)}")
        yield connection, name
