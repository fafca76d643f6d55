"""Opening the database file, and transactions on it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb

from rmotif.errors import RmotifError
from rmotif.interrupts import stop_if_interrupted
from rmotif.store import migrations, views

Connection = duckdb.DuckDBPyConnection

# Half of a full chunk. DuckDB writes whole row groups straight to the file, and all other rows to its log first.
ROW_GROUP_OPTION = "ROW_GROUP_SIZE 8192"
_PLACEHOLDER = '"no/file"'  # A database is named after its file, so none has a slash.
_SETTINGS: dict[str, Any] = {
    "autoinstall_known_extensions": "false",
    "autoload_known_extensions": "false",
    # The oldest DuckDB file format with zstd strings, so that older DuckDB clients can open the file too.
    "storage_compatibility_version": "v1.2.0",
}


@contextmanager
def connect(path: Path, *, write: bool = False, upgrade: bool = True) -> Iterator[Connection]:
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
        if write or not outdated or not upgrade:
            yield connection
            return
    with connect(path, write=True):
        pass
    with connect(path) as connection:
        yield connection


def scratch() -> Connection:
    """An empty in-memory database, for set logic on Arrow tables."""
    connection = duckdb.connect(config=_SETTINGS)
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


def second_connection(connection: Connection) -> Connection:
    """To the same file, for another thread."""
    return connection.cursor().execute(f"USE {catalog(connection)}")


def catalog(connection: Connection) -> str:
    """The name that SQL knows the file by, quoted."""
    return quoted(connection.execute("SELECT current_database()").fetchall()[0][0], '"')


def quoted(text: str, quote: str) -> str:
    """For ATTACH, USE and COPY FROM DATABASE, which take no parameters."""
    return quote + text.replace(quote, quote * 2) + quote


def _open(path: Path, write: bool) -> Connection:
    # Without the prefix, DuckDB would open a .tsv or .parquet file as a throwaway database.
    location = f"duckdb:{path}"
    if write:
        path.parent.mkdir(parents=True, exist_ok=True)
    try:
        # Readers in one process must share DuckDB's instance: closing a second handle would unlock the file.
        connection = _attached(location) if write else duckdb.connect(location, read_only=True, config=_SETTINGS)
    except duckdb.Error as error:
        raise RmotifError(_why_not_opened(path, str(error))) from error
    connection.execute("SET enable_progress_bar = false")
    if write:
        connection.execute("SET temp_directory = ?", [f"{path}.tmp"]).fetchall()
    return connection


def _attached(location: str) -> Connection:
    """Only ATTACH takes a row group size. The in-memory database that it needs is dropped again."""
    connection = duckdb.connect(config=_SETTINGS)
    connection.execute(f"ATTACH ':memory:' AS {_PLACEHOLDER}; USE {_PLACEHOLDER}; DETACH memory")
    connection.execute("ATTACH {} ({})".format(quoted(location, "'"), ROW_GROUP_OPTION))
    [(name,)] = connection.execute("SELECT database_name FROM duckdb_databases() WHERE path NOT NULL").fetchall()
    return connection.execute("USE {}; DETACH {}".format(quoted(name, '"'), _PLACEHOLDER))


def _why_not_opened(path: Path, message: str) -> str:
    if "Could not set lock" in message or "being used by another process" in message:
        return f"{path} is locked by another process. Wait for it to finish or close it, or use another file with --db."
    if "Unique file handle conflict" in message or "different configuration" in message:
        return f"{path} is open elsewhere in this program. Close that connection, or wait for the other call to finish."
    if "version number" in message or "newer version" in message:
        return f"{path} was written by a newer release. Upgrade rmotif and duckdb to open it."
    if "not a valid DuckDB database" in message:
        return f"{path} is not an rmotif database. Pass another path with --db."
    return f"Cannot open {path}: {message}"
