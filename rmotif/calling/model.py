"""A model is a set of tables. This module names them, and moves them into and out of the database."""

import hashlib
import json
from dataclasses import dataclass, field, fields

import pyarrow as pa

from rmotif.errors import RmotifError
from rmotif.motifs.library import MotifTables
from rmotif.rules.rule_set import RULE_TABLES, RuleSet
from rmotif.store.connection import Connection, scratch
from rmotif.store.statements import statement
from rmotif.version import __version__

_MOTIF_TABLES = tuple(table.name for table in fields(MotifTables))
CONTENT_TABLES = (*_MOTIF_TABLES, *RULE_TABLES, "classifier_arrays", "aaindex")
MODEL_TABLES = ("models", *CONTENT_TABLES)
_BYTES_PER_COLUMN, _BYTES_PER_CELL = 42, 2


@dataclass(frozen=True)
class Model:
    model_id: str
    threshold: float
    tables: dict[str, pa.Table]
    # EC numbers that the vocabulary has retired, each with what stands for it. It may be newer than the model.
    retired: dict[str, str] = field(default_factory=dict)

    @property
    def motifs(self) -> MotifTables:
        return MotifTables(*(self.tables[name] for name in _MOTIF_TABLES))

    @property
    def rules(self) -> RuleSet:
        return RuleSet(**{name: self.tables[name] for name in RULE_TABLES})


def new_model(tables: dict[str, pa.Table], threshold: float) -> Model:
    """Named after its content, so that training again on the same data gives the same id."""
    with scratch() as connection:
        sums = [connection.from_arrow(tables[name]).set_alias("t").sum("hash(t)").fetchall() for name in CONTENT_TABLES]
    return Model(hashlib.sha256(repr((sums, threshold)).encode()).hexdigest()[:12], threshold, tables)


def current_model(connection: Connection) -> tuple[str, float]:
    """Its id and threshold."""
    rows = connection.execute("SELECT model_id, threshold FROM models WHERE is_current").fetchall()
    if not rows:
        raise RmotifError(
            "This database has no model yet. Run `rmotif train FILE...` or `rmotif fetch && rmotif train`, "
            "or point --db at a trained database."
        )
    return rows[0][0], rows[0][1]


def bytes_needed(connection: Connection) -> int:
    """About how much memory the current model takes when all of it is in use."""
    current_model(connection)
    query = "SELECT sum(width), avg(width) * (SELECT count(*) FROM family_members) FROM families"
    columns, cells = connection.execute(query).fetchall()[0]
    return int(_BYTES_PER_COLUMN * columns + _BYTES_PER_CELL * cells)


def read_tables(connection: Connection) -> dict[str, pa.Table]:
    """In the order written, which the scan relies on."""
    return {name: connection.table(name).order("rowid").to_arrow_table() for name in CONTENT_TABLES}


def read_retired(connection: Connection) -> dict[str, str]:
    return dict(connection.execute("SELECT ec, stand_in FROM ec_stand_ins").fetchall())


def store_model(connection: Connection, model: Model, proteins: int, settings: dict[str, object]) -> None:
    """Make this the current model, within the caller's transaction."""
    for name in CONTENT_TABLES:
        connection.register("model_rows", model.tables[name])
        connection.execute(f"DELETE FROM {name}; INSERT INTO {name} BY NAME FROM model_rows")
    connection.unregister("model_rows")
    connection.execute("DELETE FROM models WHERE model_id = ?", [model.model_id])
    connection.execute("UPDATE models SET is_current = false")
    connection.execute(
        statement("training/record_model"),
        {
            "model_id": model.model_id,
            "version": __version__,
            "proteins": proteins,
            "threshold": model.threshold,
            "settings": json.dumps(settings),
        },
    )
