"""The records of runs, each an annotation of a batch by a model."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from rmotif.schemas import Annotated
from rmotif.store.connection import Connection
from rmotif.store.statements import statement
from rmotif.store.streaming import run_on

CALL_TABLES = ("stored_calls", "stored_candidates")  # In the order of Annotated.


@dataclass(frozen=True)
class RunConditions:
    """All that calls depend on besides the input. Only a run on the same conditions is resumed."""

    model_id: str
    rmotif_version: str
    vocabulary: str  # A hash of the retired EC numbers, which can be loaded after training.
    taxon_id: int | None
    fast: bool = False
    fragments: bool = False


@dataclass(frozen=True)
class Checkpoint:
    """How far a run has come."""

    run_key: int
    batch_key: int
    batch: str
    input: str | None
    done: int = 0
    last_repeat: int = -1


def interrupted(connection: Connection) -> list[tuple[Checkpoint, RunConditions]]:
    rows = connection.execute(statement("running/interrupted_runs")).fetchall()
    return [(Checkpoint(*row[:6]), RunConditions(*row[6:])) for row in rows]


def delete(connection: Connection, run_key: int) -> None:
    for table in (*CALL_TABLES, "runs"):
        connection.execute(f"DELETE FROM {table} WHERE run_key = ?", [run_key])


def store_calls(connection: Connection, keyed: Sequence[tuple[int, int, Annotated]]) -> None:
    """Each item has its run's key, and the ordinal of the protein in its first row."""
    for place, table in enumerate(CALL_TABLES if keyed else ()):
        parts = []
        for run_key, first_ordinal, annotated in keyed:
            rows = annotated[place]
            ordinals = pa.array(rows["row"].to_numpy().astype("int64") + first_ordinal)
            rows = rows.drop_columns("row").append_column("ordinal", ordinals)
            parts.append(rows.append_column("run_key", pa.repeat(run_key, len(rows))))
        run_on(connection, pa.concat_tables(parts), f"INSERT INTO {table} BY NAME FROM incoming")


def make_current(connection: Connection, run_key: int, batch_key: int) -> None:
    keys = {"run_key": run_key, "batch_key": batch_key}
    if connection.execute("FROM runs WHERE batch_key = $batch_key AND run_key != $run_key", keys).fetchall():
        for (superseded,) in connection.execute(statement("running/superseded_runs"), keys).fetchall():
            delete(connection, superseded)
    connection.execute(statement("running/finish_run"), keys)
