"""Opening the database file, and transactions on it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb

from rmotif.errors import RmotifError
from rmotif.interrupts import stop_if_interrupted
from rmotif.store import migrations, views

Connection = duckdb.DuckDBPyConnection

CATALOG = "rmotif"
# Smaller than a chunk, so that a chunk goes straight to the file and is not written to the log first.
ROW_GROUPS = "ROW_GROUP_SIZE 8192"
# The oldest DuckDB file format with zstd strings, so that older DuckDB clients can open the file too.
_STORAGE_VERSION = "v1.2.0"
_NO_DOWNLOADS = {"autoinstall_known_extensions": "false", "autoload_known_extensions": "false"}


@contextmanager
def connect(path: Path, *, write: bool = False) -> Iterator[Connection]:
    """A connection to an up-to-date database. Readers can share the file; a writer has it alone, and creates it."""
    if not write and not path.exists():
        raise RmotifError(f"There is no database at {path}. Create one with `rmotif train FILE...`, or pass --db.")
    with _open(path, write) as connection:
        outdated = migrations.pending(connection, path)
        if write:
            with transaction(connection):
                migrations.apply(connection, outdated)
                if outdated or not views.are_current(connection):
                    views.install(connection)
        elif not outdated and not views.are_current(connection):
            views.shadow(connection)
        if write or not outdated:
            yield connection
            return
    with connect(path, write=True):
        pass
    with connect(path) as connection:
        yield connection


def scratch() -> Connection:
    """An empty in-memory database, for set logic on Arrow tables."""
    connection = duckdb.connect(config={**_NO_DOWNLOADS, "storage_compatibility_version": _STORAGE_VERSION})
    connection.execute("SET enable_progress_bar = false")
    return connection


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


def _open(path: Path, write: bool) -> Connection:
    if write:
        path.parent.mkdir(parents=True, exist_ok=True)
    connection = scratch()
    # Without TYPE, DuckDB would open a .tsv or .parquet file as a throwaway database.
    options = f"TYPE duckdb, {ROW_GROUPS if write else 'READ_ONLY'}"
    try:
        connection.execute(f"ATTACH {quoted(str(path))} AS {CATALOG} ({options}); USE {CATALOG}")
    except duckdb.Error as error:
        connection.close()
        raise RmotifError(_why_not_opened(path, str(error))) from error
    connection.execute("SET temp_directory = ?", [f"{path}.tmp"]).fetchall()
    return connection


def second_connection(connection: Connection) -> Connection:
    """To the same file, for another thread."""
    return connection.cursor().execute(f"USE {CATALOG}")


def quoted(text: str) -> str:
    """As a literal, for ATTACH, which takes no parameters."""
    return "'" + text.replace("'", "''") + "'"


def _why_not_opened(path: Path, message: str) -> str:
    if "Could not set lock" in message or "being used by another process" in message:
        return f"{path} is locked by another process. Wait for it to finish or close it, or use another file with --db."
    if "Unique file handle conflict" in message:
        return f"{path} is open elsewhere in this program. Close that connection, or wait for the other call to finish."
    if "version number" in message or "newer version" in message:
        return f"{path} was written by a newer release. Upgrade rmotif and duckdb to open it."
    if "not a valid DuckDB database" in message:
        return f"{path} is not an rmotif database. Pass another path with --db."
    return f"Cannot open {path}: {message}"
