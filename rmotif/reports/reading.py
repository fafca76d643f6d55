"""Reading the views for some of the batches."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from rmotif.store import views
from rmotif.store.connection import Connection
from rmotif.store.statements import statement
from rmotif.writers.calls import check_confidence

Row = TypeVar("Row")


def focus(connection: Connection, batches: Sequence[str], names: Iterable[str]) -> None:
    """Put temporary tables of these batches' rows in front of the views, so that each is computed once.

    A view must come after those that it reads.
    """
    marks = ", ".join("?" * len(batches))
    for name in names:
        connection.execute(f"DROP VIEW IF EXISTS temp.main.{name}")
        select = views.definitions()[name]
        connection.execute(f"CREATE TEMPORARY TABLE {name} AS FROM (\n{select}\n) WHERE batch IN ({marks})", batches)


def fetch(connection: Connection, row: Callable[..., Row], name: str, **parameters: object) -> list[Row]:
    """The rows of sql/reports/<name>.sql as records whose fields are named like its columns."""
    result = connection.execute(statement(f"reports/{name}"), parameters)
    columns = [column[0] for column in result.description]
    return [row(**dict(zip(columns, values, strict=True))) for values in result.fetchall()]


def demote_below(connection: Connection, min_confidence: float | None) -> None:
    """From here on, the views of metabolism take less confident calls for runners-up."""
    if min_confidence is not None:
        check_confidence(min_confidence)
        connection.execute("SET VARIABLE min_confidence = ?::DOUBLE", [min_confidence])


def is_empty(connection: Connection, relation: str) -> bool:
    return not connection.execute(f"SELECT 1 FROM {relation} LIMIT 1").fetchall()
