"""Writing to a database that others may be reading."""

import os
import shutil
import stat
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb

from rmotif.errors import RmotifError
from rmotif.store import engine, turns, upgrading
from rmotif.store.engine import Connection, quoted

# Half of a full chunk. DuckDB writes whole row groups straight to the file, and all other rows to its log first.
ROW_GROUP = 8192
_PLACEHOLDER = '"no/file"'  # A database is named after its file, so none has a slash.
_MERGES_AT_ONCE = 4  # For each table, so that a small write never pays for tidying up after a huge one.
_SECONDS_TO_WAIT = 2  # Readers can wait so long.
_COPIED_IN_A_SECOND = 300_000_000


class Writer:
    """The one writer of a database. It has the file only during a session, and readers come in between."""

    def __init__(self, path: Path, folder: Path, connection: Connection, wait: bool) -> None:
        self.path, self.folder, self.connection, self._wait = path, folder, connection, wait
        self._mutex = threading.RLock()
        self._name: str | None = None  # Of the attached file.
        self._writable = self._is_upgraded = False
        connection.execute(f"ATTACH ':memory:' AS {_PLACEHOLDER}; USE {_PLACEHOLDER}; DETACH memory")
        self.merge_small_row_groups(True)

    @contextmanager
    def session(self, *, write: bool = True) -> Iterator[Connection]:
        """Sessions nest, and threads take turns. One that only reads keeps no reader out."""
        with self._mutex, engine.writing(self.path):
            is_outermost = self._name is None
            try:
                if is_outermost or (write and not self._writable):
                    self._attach(self.path, write)
                if not self._is_upgraded and upgrading.is_needed(self.connection, self.path):
                    if not write:
                        self._attach(self.path, True)
                    upgrading.upgrade(self.connection, self.path)
                    if not write:
                        self._attach(self.path, False)
                self._is_upgraded = True
                yield self.connection
            finally:
                if is_outermost:
                    self._detach()

    @contextmanager
    def at_length(self, seconds: float) -> Iterator[Connection]:
        """A session that may last so long. If it pays, the work is done on a copy, which then replaces the file."""
        with self.session() as connection:
            if not self._is_worth_a_copy(seconds):
                yield connection
                return
            connection.execute("CHECKPOINT")
        with self._mutex, self._replacing() as draft:
            shutil.copyfile(self.path, draft)  # Not while it is attached: closing a file gives up DuckDB's lock on it.
            with read_only(self.path, is_writer=True):  # Keeps other programs from writing what would then be lost.
                try:
                    self._attach(draft, True)
                    yield self.connection
                    self.connection.execute("CHECKPOINT")
                finally:
                    self._detach()

    def compact(self) -> None:
        """DuckDB's file never shrinks, so replace it by a copy of its contents."""
        with self.session() as connection:
            connection.execute("CHECKPOINT")
        with self._replacing() as draft, self.session(write=False) as connection:
            connection.execute(_attachment(draft, True, 'AS "compacted/copy"'))
            connection.execute(f'COPY FROM DATABASE {self._name} TO "compacted/copy"')
            connection.execute('CHECKPOINT "compacted/copy"; DETACH "compacted/copy"')

    def merge_small_row_groups(self, merge: bool) -> None:
        """Each checkpoint ends a row group, and a small one takes several times its size on disk."""
        self.connection.execute(f"SET max_vacuum_tasks = {_MERGES_AT_ONCE * merge}")

    def hide_placeholder(self) -> None:
        """For users' own SQL. The file then stays attached until the writer closes."""
        self.connection.execute(f"DETACH {_PLACEHOLDER}")
        self._name = None

    def _attach(self, file: Path, write: bool) -> None:
        def attempt() -> None:
            with engine.opening(self.path):
                self.connection.execute(_attachment(file, write))

        self._detach()
        if self._wait and file == self.path:
            turns.in_turn(self.path, attempt, is_writer=True)
        else:
            attempt()
        [(name,)] = self.connection.execute(
            "SELECT database_name FROM duckdb_databases() WHERE path NOT NULL"
        ).fetchall()
        self._name, self._writable = quoted(name, '"'), write
        self.connection.execute(f"USE {self._name}")

    def _detach(self) -> None:
        """This makes a checkpoint. If that fails, the log beside the file still has all that was committed."""
        name, self._name = self._name, None
        if name:
            with suppress(duckdb.Error):
                self.connection.execute(f"USE {_PLACEHOLDER}; DETACH {name}")

    def _is_worth_a_copy(self, seconds: float) -> bool:
        file = self.path.resolve()
        found, around = file.stat(), file.parent.stat()
        is_fixed = (
            found.st_nlink > 1
            or found.st_dev != around.st_dev  # A container's mount of this one file.
            or (around.st_mode & stat.S_ISVTX and found.st_uid != self.folder.stat().st_uid)
        )
        has_room = shutil.disk_usage(self.folder).free > 3 * found.st_size
        return seconds > max(_SECONDS_TO_WAIT, found.st_size / _COPIED_IN_A_SECOND) and has_room and not is_fixed

    @contextmanager
    def _replacing(self) -> Iterator[Path]:
        """A path for a new version of the file. The old one must have no log, which would be replayed into it."""
        file = self.path.resolve()
        draft, before = self.folder / file.name, file.stat()
        with engine.writing(self.path):
            yield draft
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
            with suppress(OSError, LookupError, AttributeError):
                shutil.chown(draft, group=before.st_gid)
            shutil.copymode(file, draft)
            with self.session():
                log = Path(f"{file}.wal")
                if file.stat().st_mtime_ns != before.st_mtime_ns or (log.exists() and log.stat().st_size):
                    raise RmotifError(f"Another program changed {self.path} meanwhile. Run the command again.")
                if os.name == "nt":  # An open file cannot be replaced there.
                    self._detach()
                draft.replace(file)


@contextmanager
def open_writer(path: Path, *, wait: bool = True) -> Iterator[Writer]:
    """The first session creates the database, or brings it up to date. Without `wait`, turns.Busy may be raised."""
    with (
        turns.using(path),
        engine.writing(path),
        turns.sole_writer(path, wait=wait) as folder,
        engine.start(None, temp_directory=str(folder / "spilled")) as connection,
    ):
        yield Writer(path, folder, connection, wait)


def read_only(path: Path, *, is_writer: bool = False) -> Connection:
    """Readers in one process must share DuckDB's instance: closing a second handle would unlock the file."""

    def attempt() -> Connection:
        with engine.opening(path):
            return engine.start(path)

    return turns.in_turn(path, attempt, is_writer=is_writer)


def _attachment(file: Path, write: bool, alias: str = "") -> str:
    """Only ATTACH takes a row group size."""
    options = f"READ_WRITE, ROW_GROUP_SIZE {ROW_GROUP}" if write else "READ_ONLY"
    return "ATTACH {} {} ({})".format(quoted(f"duckdb:{file}", "'"), alias, options)
