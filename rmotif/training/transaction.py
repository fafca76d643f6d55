"""Loading a reference, learning from it and storing the model, in one transaction."""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from pathlib import Path

from rmotif.constants import REFERENCE, File
from rmotif.progress import Progress
from rmotif.readers.inputs import open_inputs
from rmotif.rules.mining import store_transactions
from rmotif.store.connection import connect, transaction
from rmotif.store.loading import load_inputs
from rmotif.store.statements import statement
from rmotif.training.reference import read_reference
from rmotif.training.settings import TrainingSettings


@dataclass(frozen=True)
class TrainingSummary:
    model_id: str
    proteins: int
    enzymes: int
    ecs: int
    families: int
    decoy_families: int
    motifs: int
    reactive_motifs: int
    rules: int
    calibrated: bool
    seconds: float


def train(
    path: Path,
    files: Sequence[File],
    settings: TrainingSettings,
    threads: int | None,
    progress: Progress,
    *,
    memory: str | int | None = None,
    non_enzymes: bool = False,
) -> TrainingSummary:
    from rmotif.calling import cache  # These need numba, which the demo first sets compiling on another core.
    from rmotif.calling.model import store_model
    from rmotif.training.trainer import trainer

    started = time.monotonic()
    with connect(path, write=True) as connection:
        if threads:
            connection.execute("SET threads = ?", [threads])
        with transaction(connection), ExitStack() as if_unfinished:
            if files:
                with open_inputs(files) as inputs:
                    load_inputs(connection, inputs, REFERENCE, replace=True, progress=progress)
                if_unfinished.callback(progress.note, "Training stopped, so the database is left as it was.")
            proteins = read_reference(connection, settings)
            model, library, transactions, calibrated, clades_held_out = trainer(
                connection, settings, threads, progress
            ).train(proteins)
            with progress.task("Storing the model"):
                store_model(
                    connection,
                    model,
                    len(proteins),
                    asdict(settings) | {"calibrated": calibrated, "clades_held_out": clades_held_out},
                )
                store_transactions(connection, proteins["batch_key"][0].as_py(), transactions, settings.rules)
                cache.write(model.model_id, model.tables, library)
            if_unfinished.pop_all()
        counts = connection.execute(statement("training/model_size")).fetchall()[0]
    if not calibrated:
        progress.note(
            "This reference is too small to calibrate on, so confidences follow a rule of thumb. "
            "Add your proteins to Swiss-Prot instead: "
            "`rmotif fetch`, `rmotif load FILE --batch reference`, `rmotif train`."
        )
    enzymes = sum(map(bool, proteins["ecs"].to_pylist()))
    seconds = time.monotonic() - started
    return TrainingSummary(model.model_id, len(proteins), enzymes, *counts, calibrated, seconds)  # type: ignore[call-arg]
