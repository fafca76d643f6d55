"""The files in sql/views, each one SELECT that becomes the view of the file's name."""

import hashlib
from functools import cache
from graphlib import TopologicalSorter

from duckdb import DuckDBPyConnection

from rmotif.bundled import SQL
from rmotif.store import comments


@cache
def definitions() -> dict[str, str]:
    return {file.stem: file.read_text(encoding="utf-8") for file in sorted((SQL / "views").rglob("*.sql"))}


def dependency_order(selects: dict[str, str]) -> list[str]:
    """The views' names, each after the views that it reads."""
    from sqlglot import exp, parse_one

    needs = {}
    for name, text in selects.items():
        query = parse_one(text, dialect="duckdb")
        local = {cte.alias for cte in query.find_all(exp.CTE)}
        needs[name] = sorted(({table.name for table in query.find_all(exp.Table)} - local) & selects.keys())
    return list(TopologicalSorter(needs).static_order())


def are_current(connection: DuckDBPyConnection) -> bool:
    return dict(connection.execute("SELECT name, digest FROM installed_views").fetchall()) == _digests()


def install(connection: DuckDBPyConnection) -> None:
    """Replace the views that rmotif installed before. A user's own views stay."""
    for (name,) in connection.execute("SELECT name FROM installed_views").fetchall():
        connection.execute('DROP VIEW IF EXISTS "{}"'.format(name.replace('"', '""')))
    for name in _ordered():
        connection.execute(f"CREATE OR REPLACE VIEW {name} AS\n{definitions()[name]}")
        comments.on_view(connection, name, definitions()[name])
    connection.execute("DELETE FROM installed_views")
    connection.executemany("INSERT INTO installed_views VALUES (?, ?)", list(_digests().items()))


def shadow(connection: DuckDBPyConnection) -> None:
    """Give a read-only connection this release's views, in front of the ones in the file."""
    for name in _ordered():
        connection.execute(f"CREATE OR REPLACE TEMPORARY VIEW {name} AS\n{definitions()[name]}")


@cache
def _ordered() -> list[str]:
    return dependency_order(definitions())


def _digests() -> dict[str, str]:
    return {name: hashlib.sha256(text.encode()).hexdigest() for name, text in definitions().items()}
