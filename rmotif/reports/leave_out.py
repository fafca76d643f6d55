"""How well would rmotif do on an organism like this? Train without its clade, and score on it."""

import json
from dataclasses import replace

import pyarrow as pa

from rmotif.api.base import REFERENCE
from rmotif.calling.annotator import Annotator
from rmotif.calling.model import read_retired
from rmotif.calling.settings import TrainingSettings
from rmotif.calling.training import learn
from rmotif.errors import RmotifError
from rmotif.progress import Progress
from rmotif.reports import evaluation
from rmotif.reports.batches import choose_batch
from rmotif.resources import granted_threads
from rmotif.rules.settings import RuleSettings
from rmotif.store import batches, taxa
from rmotif.store.connection import Connection
from rmotif.store.statements import statement

_PROTEINS_AT_ONCE = 20_000
_JUDGED = ["ec", "confidence", "evidence", "nearest_id", "identity"]


def score_without(
    connection: Connection, clade: int | str, batch: str, threads: int | None, progress: Progress
) -> evaluation.Evaluation:
    """The calls stand in for the view `annotations` on this connection only, so nothing is written."""
    taxon_id = _taxon_to_leave_out(connection, clade)
    choose_batch(connection, batch)
    evaluation.require_answers(connection, batch)
    threads = threads or granted_threads()
    connection.execute("SET threads = ?", [threads])

    model = learn(
        connection, without_clade=taxon_id, settings=_settings(connection), threads=threads, progress=progress
    )
    annotator = Annotator(replace(model, retired=read_retired(connection)), cache=False)
    parameters = {"batch": batch, "clade": taxon_id if batch == REFERENCE else None}
    queries = connection.sql(statement("reports/leave_out_queries"), params=parameters)
    parts = []
    with progress.task("Annotating", unit="proteins") as advance:
        for rows in queries.to_arrow_reader(_PROTEINS_AT_ONCE):
            proteins = pa.Table.from_batches([rows])
            calls = annotator.annotate(proteins.select(["sequence", "interpro", "lineage"]), threads).calls
            named = proteins.select(["batch", "protein_id", "ordinal"]).take(calls["row"])
            columns = {name: calls[name] for name in _JUDGED} | {"ec_name": pa.nulls(len(calls), pa.string())}
            parts.append(pa.table(dict(zip(named.column_names, named.columns, strict=True)) | columns))
            advance(len(rows))
    connection.register("annotations", pa.concat_tables(parts))
    evaluation.focus(connection, batch)
    return evaluation.score(connection, batch, taxon_id)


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
