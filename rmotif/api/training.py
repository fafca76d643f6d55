"""The verb that makes a model."""

import time
from contextlib import ExitStack
from dataclasses import asdict, dataclass

from rmotif.api.base import REFERENCE, File, Verbs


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


class Training(Verbs):
    def train(
        self,
        *files: File,
        preset: str = "default",
        include_fragments: bool = False,
        include_unreviewed: bool = False,
        threads: int | None = None,
    ) -> TrainingSummary:
        """Make the files the batch `reference`, and learn from it. After an error, both stay as they were."""
        from rmotif.calling import cache
        from rmotif.calling.model import store_model
        from rmotif.calling.reference import read_reference
        from rmotif.calling.settings import TrainingSettings
        from rmotif.calling.training import trainer
        from rmotif.rules.settings import preset as rule_preset
        from rmotif.rules.storing import store_transactions
        from rmotif.store.connection import connect, transaction
        from rmotif.store.loading import load
        from rmotif.store.statements import statement

        started = time.monotonic()
        settings = TrainingSettings(include_fragments, include_unreviewed, rules=rule_preset(preset))
        with connect(self.path, write=True) as connection:
            if threads:
                connection.execute("SET threads = ?", [threads])
            with transaction(connection), ExitStack() as if_unfinished:
                if files:
                    load(connection, files, REFERENCE, replace=True, progress=self.progress)
                    if_unfinished.callback(self.progress.note, "Training stopped, so the database is left as it was.")
                proteins = read_reference(connection, settings)
                model, library, transactions, calibrated = trainer(connection, settings, threads, self.progress).train(
                    proteins
                )
                with self.progress.task("Storing the model"):
                    store_model(connection, model, len(proteins), asdict(settings) | {"calibrated": calibrated})
                    store_transactions(connection, proteins["batch_key"][0].as_py(), transactions, settings.rules)
                    cache.write(model.model_id, model.tables, library)
                if_unfinished.pop_all()
            counts = connection.execute(statement("training/model_size")).fetchall()[0]
        if not calibrated:
            self.progress.note(
                "This reference is too small to calibrate on, so confidences follow a rule of thumb. "
                "Add your proteins to Swiss-Prot instead: "
                "`rmotif fetch`, `rmotif load FILE --batch reference`, `rmotif train`."
            )
        enzymes = sum(map(bool, proteins["ecs"].to_pylist()))
        seconds = time.monotonic() - started
        return TrainingSummary(model.model_id, len(proteins), enzymes, *counts, calibrated, seconds)  # type: ignore[call-arg]
