"""The records of runs, each an annotation of a batch by a model."""

from dataclasses import dataclass

from rmotif.store.connection import Connection
from rmotif.store.statements import statement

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
