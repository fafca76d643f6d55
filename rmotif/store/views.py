"""The files in sql/views, each one SELECT that becomes the view of the file's name."""

import hashlib
from functools import cache
from graphlib import TopologicalSorter

from duckdb import DuckDBPyConnection

from rmotif.bundled import SQL
from rmotif.store import comments
from rmotif.store.statements import statement


@cache
def definitions() -> dict[str, str]:
    return {file.stem: file.read_text(encoding="utf-8") for file in sorted((SQL / "views").rglob("*.sql"))}


def dependency_order(connection: DuckDBPyConnection, selects: dict[str, str]) -> list[str]:
    """The views' names, each after the views that it reads."""
    found = connection.execute(statement("running/view_sources"), [list(selects.values())]).fetchall()
    needs = {
        name: sorted((set(read) - set(own)) & selects.keys()) for name, (read, own) in zip(selects, found, strict=True)
    }
    return list(TopologicalSorter(needs).static_order())


def are_current(connection: DuckDBPyConnection) -> bool:
    return dict(connection.execute("SELECT name, digest FROM installed_views").fetchall()) == _digests()


def install(connection: DuckDBPyConnection) -> None:
    """Replace the views that rmotif installed before. A user's own views stay."""
    for (name,) in connection.execute("SELECT name FROM installed_views").fetchall():
        connection.execute('DROP VIEW IF EXISTS "{}"'.format(name.replace('"', '""')))
    for name in dependency_order(connection, definitions()):
        connection.execute(f"CREATE OR REPLACE VIEW {name} AS\n{definitions()[name]}")
    comments.on_views(connection, definitions())
    connection.execute("DELETE FROM installed_views")
    connection.execute(
        "INSERT INTO installed_views SELECT unnest(?), unnest(?)", [*map(list, zip(*_digests().items(), strict=True))]
    )


def shadow(connection: DuckDBPyConnection) -> None:
    """Give a read-only connection this release's views, in front of the ones in the file."""
    for name in dependency_order(connection, definitions()):
        connection.execute(f"CREATE OR REPLACE TEMPORARY VIEW {name} AS\n{definitions()[name]}")


def _digests() -> dict[str, str]:
    return {name: hashlib.sha256(text.encode()).hexdigest() for name, text in definitions().items()}
