"""The numbered files in sql/schema. A database's format version is the number of the last one applied."""

from pathlib import Path

from duckdb import DuckDBPyConnection

from rmotif.bundled import SQL
from rmotif.errors import RmotifError
from rmotif.store import comments
from rmotif.store.statements import statement


def available() -> dict[int, Path]:
    return {int(file.name.split("_")[0]): file for file in sorted((SQL / "schema").glob("*.sql"))}


def format_version(connection: DuckDBPyConnection) -> int:
    return int(connection.execute("SELECT max(version) FROM migrations").fetchall()[0][0])


def pending(connection: DuckDBPyConnection, path: Path) -> dict[int, Path]:
    """The migrations that this database lacks. Refuses another program's database, and a newer release's."""
    tables = {name for (name,) in connection.execute(statement("store/table_names")).fetchall()}
    if tables and not {"migrations", "stored_batches"} <= tables:
        raise RmotifError(f"{path} is a DuckDB database, but not rmotif's. Pass another path with --db.")
    version = format_version(connection) if tables else 0
    known = available()
    if version > max(known):
        raise RmotifError(
            f"{path} has format version {version}, from a newer release; this one reads up to {max(known)}. "
            "Upgrade rmotif, or use another file with --db."
        )
    return {number: file for number, file in known.items() if number > version}


def apply(connection: DuckDBPyConnection, migrations: dict[int, Path]) -> None:
    for number, file in migrations.items():
        text = file.read_text(encoding="utf-8")
        connection.execute(text)
        comments.on_tables(connection, text)
        connection.execute(f"INSERT INTO migrations (version) VALUES ({number})")
