"""What both studies share: seeded folds, and the product's own model learned from the training ones."""

import hashlib

import numpy as np
import pyarrow as pa

from rmotif.calling.annotator import Annotator
from rmotif.progress import Progress
from rmotif.schemas import QUERIES
from rmotif.store.connection import Connection
from rmotif.training.settings import TrainingSettings
from rmotif.training.trainer import trainer


def calls_after_learning(
    connection: Connection, training: pa.Table, tests: list[pa.Table], threads: int, progress: Progress
) -> list[pa.Table]:
    """CALLS for each table of test proteins, with default settings. The stored model plays no part."""
    with progress.task("Training and testing rmotif's own model"):
        model = trainer(connection, TrainingSettings(), threads, Progress()).train(training.combine_chunks()).model
        annotator = Annotator(model, cache=False)
        return [annotator.annotate(test.select(QUERIES.names).cast(QUERIES), threads).calls for test in tests]


def folds_of(proteins: pa.Table, folds: int, seed: int) -> np.ndarray:
    """Each protein's fold, which depends on its sequence and the seed alone."""
    digests = (hashlib.sha256(f"{seed} {key}".encode()).digest() for key in proteins["sequence_hash"].to_pylist())
    return np.array([int.from_bytes(digest[:8]) % folds for digest in digests], np.int64)
