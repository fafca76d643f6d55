"""The product's own model, learned in memory from a study's training proteins."""

import pyarrow as pa

from rmotif.calling.annotator import Annotator
from rmotif.calling.settings import TrainingSettings
from rmotif.calling.tables import QUERIES
from rmotif.calling.training import trainer
from rmotif.progress import Progress
from rmotif.store.connection import Connection


def calls_after_learning(
    connection: Connection, training: pa.Table, tests: list[pa.Table], threads: int, progress: Progress
) -> list[pa.Table]:
    """CALLS for each table of test proteins, with default settings. The stored model plays no part."""
    with progress.task("Training and testing rmotif's own model"):
        model = trainer(connection, TrainingSettings(), threads, Progress()).train(training.combine_chunks()).model
        annotator = Annotator(model, cache=False)
        return [annotator.annotate(test.select(QUERIES.names).cast(QUERIES), threads).calls for test in tests]
