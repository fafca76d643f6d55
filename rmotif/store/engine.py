"""DuckDB as rmotif sets it up: its settings, transactions, and its errors in a user's words."""

import errno
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb

from rmotif.errors import RmotifError
from rmotif.interrupts import stop_if_interrupted
from rmotif.store.turns import Busy, without_locks

Connection = duckdb.DuckDBPyConnection

_SETTINGS: dict[str, Any] = {
    "autoinstall_known_extensions": "false",
    "autoload_known_extensions": "false",
    # The oldest DuckDB file format with zstd strings, so that older DuckDB clients can open the file too.
    "storage_compatibility_version": "v1.2.0",
}
_NO_ROOM = re.compile(r"No space left on device|Disk quota exceeded|File too large|disk is full|not enough space")
_NO_LOCKS = re.compile("|".join(os.strerror(code) for code in (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP)))
_FAILURES = (duckdb.IOException, duckdb.TransactionException, duckdb.FatalException)
_scratch_limits: list[tuple[int, Path]] = []


def start(file: Path | None = None, **settings: str) -> Connection:
    """Read-only on a file, or else in memory."""
    # Without the prefix, DuckDB would open a .tsv or .parquet file as a throwaway database.
    location = f"duckdb:{file}" if file else ":memory:"
    return duckdb.connect(location, bool(file), _SETTINGS | settings).execute("SET enable_progress_bar = false")


def scratch() -> Connection:
    """An empty in-memory database, for set logic on Arrow tables."""
    from tempfile import gettempdir

    memory, folder = _scratch_limits[-1] if _scratch_limits else (None, Path(gettempdir()))
    limit = {"memory_limit": f"{memory}B"} if memory else {}
    return start(None, temp_directory=str(folder / f"rmotif-{os.urandom(8).hex()}"), **limit)


@contextmanager
def scratch_within(memory: int, folder: Path) -> Iterator[None]:
    """Meanwhile, each `scratch` on any thread keeps to so many bytes, and spills the rest into the folder."""
    _scratch_limits.append((memory, folder))
    try:
        yield
    finally:
        _scratch_limits.remove((memory, folder))


@contextmanager
def transaction(connection: Connection) -> Iterator[None]:
    """Commit the block whole, or not at all after an error or Ctrl-C."""
    connection.begin()
    try:
        yield
        stop_if_interrupted()
    except BaseException:
        with suppress(duckdb.Error):  # A fatal error has ended the transaction already, and is the one to report.
            connection.rollback()
        raise
    connection.commit()


def catalog(connection: Connection) -> str:
    """The name that SQL knows the file by, quoted."""
    return quoted(connection.execute("SELECT current_database()").fetchall()[0][0], '"')


def quoted(text: str, quote: str) -> str:
    """For ATTACH, USE and COPY FROM DATABASE, which take no parameters."""
    return quote + text.replace(quote, quote * 2) + quote


@contextmanager
def opening(path: Path) -> Iterator[None]:
    """Raises Busy if the file may open later."""
    try:
        yield
    except duckdb.OutOfMemoryException as error:
        raise MemoryError(str(error)) from error
    except duckdb.Error as error:
        message = str(error)
        if "lock" in message.replace(str(path), "") and (reason := _NO_LOCKS.search(message)):
            raise without_locks(path, reason[0]) from error
        if "Could not set lock" in message or "being used by another process" in message:
            process = re.search(r"\(PID (\d+)\)", message)
            raise Busy(int(process[1]) if process else None) from error
        if "Unique file handle conflict" in message or "different configuration" in message:
            raise Busy(os.getpid()) from error
        if "version number" in message or "newer version" in message:
            raise RmotifError(
                f"{path} was written by a newer release. Upgrade rmotif and duckdb to open it."
            ) from error
        if "not a valid DuckDB database" in message:
            raise RmotifError(f"{path} is not an rmotif database. Pass another path with --db.") from error
        raise _no_room(path, error) or RmotifError(f"Cannot open {path}: {message}") from error


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except RmotifError:
        raise
    except Exception as error:  # Temporary files fill disks too, under other libraries' errors.
        if full := _no_room(path, error):
            raise full from error
        if isinstance(error, _FAILURES):
            raise RmotifError(f"Cannot write {path}: {str(error).splitlines()[0]}.") from error
        raise


def _no_room(path: Path, error: Exception) -> RmotifError | None:
    if not (reason := _NO_ROOM.search(str(error))):
        return None
    return RmotifError(
        f"Cannot write {path}: its disk or that of the temporary files is full, or a quota is reached ({reason[0]}). "
        "What it held before is intact. Free some space, and run the command again."
    )
