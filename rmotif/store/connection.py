"""Opening the database for one command."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from rmotif.errors import RmotifError
from rmotif.store import migrations, turns, upgrading, views
from rmotif.store.engine import Connection, scratch, transaction
from rmotif.store.writer import Writer, open_writer, read_only

__all__ = ["Connection", "Store", "connect", "open_reader", "require_database", "scratch", "transaction"]


class Reader:
    """Has a Writer's `session`, for work that only reads."""

    def __init__(self, connection: Connection) -> None:
        self.connection, self._mutex = connection, threading.RLock()

    @contextmanager
    def session(self, *, write: bool) -> Iterator[Connection]:
        with self._mutex:
            yield self.connection


Store = Reader | Writer


@contextmanager
def connect(path: Path, *, write: bool = False, upgrade: bool = True, seconds: float = 0) -> Iterator[Connection]:
    """A connection to an up-to-date database, once it is free. Readers share the file, and a writer creates it.

    A writer keeps readers waiting, unless it says that it will take some `seconds`. A reader upgrades an older file
    if it can have it alone, and otherwise sees it as if it had.
    """
    if write:
        with open_writer(path) as writer, writer.at_length(seconds) as connection:
            if not seconds:
                writer.hide_placeholder()
            yield connection
        return
    require_database(path)
    with turns.using(path), read_only(path) as connection:
        outdated = migrations.pending(connection, path)
        if 1 in outdated:
            raise RmotifError(f"{path} is empty. Fill it with `rmotif train FILE...`, or pass another --db.")
        if not (outdated and upgrade and os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
            if outdated or not views.are_current(connection):
                upgrading.shadow(connection, outdated)
            yield connection
            return
    with suppress(turns.Busy, RmotifError), open_writer(path, wait=False) as writer, writer.session():
        pass
    with connect(path, upgrade=False) as connection:
        yield connection


@contextmanager
def open_reader(path: Path) -> Iterator[Reader]:
    with connect(path) as connection:
        yield Reader(connection)


def require_database(path: Path) -> None:
    if not path.exists():
        raise RmotifError(f"There is no database at {path}. Create one with `rmotif train FILE...`, or pass --db.")
