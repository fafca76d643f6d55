"""How well would rmotif do on an organism like this? Train without its clade, and score on it."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.calling.annotator import Annotator
from rmotif.calling.model import read_retired
from rmotif.constants import REFERENCE
from rmotif.errors import RmotifError
from rmotif.kernels.arrays import sizes_of
from rmotif.progress import Progress
from rmotif.reports import evaluation
from rmotif.resources import granted_threads
from rmotif.rules.settings import RuleSettings
from rmotif.schemas import QUERIES
from rmotif.store import batches, taxa
from rmotif.store.calibration import caveats_of
from rmotif.store.connection import Connection, connect
from rmotif.store.selection import Wanted
from rmotif.store.statements import statement
from rmotif.training.reference import read_reference
from rmotif.training.settings import TrainingSettings
from rmotif.training.trainer import trainer

_PROTEINS_AT_ONCE = 20_000
_JUDGED = ["ec", "confidence", "evidence", "nearest_id", "identity"]


def evaluate_without(
    path: Path, clade: int | str, wanted: Wanted, blanks: str | None, threads: int | None, progress: Progress
) -> list[evaluation.Evaluation]:
    """The calls stand in for the view `annotations` on this connection only, so nothing is written."""
    evaluation.check_blanks(blanks)
    threads = threads or granted_threads()
    with connect(path) as connection:
        taxon_id = _taxon_to_leave_out(connection, clade)
        names = evaluation.with_answers(connection, wanted or REFERENCE, progress)
        connection.execute("SET threads = ?", [threads])
        settings = _settings(connection)
        proteins = _outside(read_reference(connection, settings), taxon_id)
        learner = trainer(connection, settings, threads, progress)
    learned = learner.train(proteins)  # This takes minutes, for which others may have the file.
    with connect(path) as connection:
        connection.execute("SET threads = ?", [threads])
        annotator = Annotator(replace(learned.model, retired=read_retired(connection)), cache=False)
        parts = []
        with progress.task("Annotating", unit="proteins") as advance:
            for batch in names:
                parameters = {"batch": batch, "clade": taxon_id if batch == REFERENCE else None}
                queries = connection.sql(statement("reports/leave_out_queries"), params=parameters)
                for rows in queries.to_arrow_reader(_PROTEINS_AT_ONCE):
                    parts.append(_calls(annotator, pa.Table.from_batches([rows]), threads))
                    advance(len(rows))
        connection.register("annotations", pa.concat_tables(parts))
        evaluation.focus(connection, names, blanks)
        caveats = caveats_of(connection, learned.calibrated, learned.clades_held_out)
        return [replace(it, notes=it.notes + caveats) for it in evaluation.score(connection, names, blanks, taxon_id)]


def _calls(annotator: Annotator, proteins: pa.Table, threads: int) -> pa.Table:
    calls = annotator.annotate(proteins.select(QUERIES.names), threads).calls
    named = proteins.select(["batch", "protein_id", "ordinal"]).take(calls["row"])
    columns = {name: calls[name] for name in _JUDGED} | {"ec_name": pa.nulls(len(calls), pa.string())}
    return pa.table(dict(zip(named.column_names, named.columns, strict=True)) | columns)


def _outside(proteins: pa.Table, clade: int) -> pa.Table:
    kept = sizes_of(proteins["lineage"]) > 0  # A protein of unknown lineage might belong to the clade.
    owner = np.asarray(pc.list_parent_indices(proteins["lineage"]))
    kept[owner[np.asarray(pc.list_flatten(proteins["lineage"])) == clade]] = False
    return proteins.filter(kept)


def _taxon_to_leave_out(connection: Connection, clade: int | str) -> int:
    """Refuses at once what would fail after the minutes that training takes."""
    if batches.find(connection, REFERENCE) is None:
        raise RmotifError(
            f"--leave-out trains again, and this database has no batch `{REFERENCE}`; a portable model has none. "
            "Use the database that the model was trained in."
        )
    taxon_id = taxa.known(connection).find(clade)
    inside, outside = connection.execute(statement("reports/clade_enzymes"), {"clade": taxon_id}).fetchall()[0]
    if not inside:
        raise RmotifError(
            f"The reference has no enzyme whose lineage includes {clade}, so there is nothing to leave out. "
            "Choose a wider clade; a reference without lineages has none."
        )
    if not outside:
        raise RmotifError(f"Leaving out {clade} leaves no enzyme to learn from. Choose a narrower clade.")
    return taxon_id


def _settings(connection: Connection) -> TrainingSettings:
    """Those of the user's own model, so that the estimate is of that model."""
    rows = connection.execute("SELECT settings FROM models WHERE is_current").fetchall()
    if not rows:
        return TrainingSettings()
    stored = {
        name: value for name, value in json.loads(rows[0][0]).items() if name in TrainingSettings.__dataclass_fields__
    }
    rules = stored.pop("rules")
    rules["ignored_types"] = tuple(rules["ignored_types"])
    return TrainingSettings(**stored, rules=RuleSettings(**rules))
