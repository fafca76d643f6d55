"""The bundled sample, run end to end."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from rmotif.bundled import SAMPLE
from rmotif.errors import RmotifError
from rmotif.progress import Progress
from rmotif.reports.evaluation import Evaluation, evaluate
from rmotif.reports.pathways import pathways
from rmotif.reports.rows import Rows
from rmotif.resources import granted_threads
from rmotif.running.pipeline import annotate
from rmotif.running.request import Request, Summary
from rmotif.store.connection import connect
from rmotif.store.loading import load_files
from rmotif.store.statements import statement
from rmotif.training.settings import TrainingSettings
from rmotif.training.transaction import TrainingSummary, train

_BATCH = "demo"
_REFERENCE = SAMPLE / "reference.tsv.gz"
_QUERIES = tuple(SAMPLE / name for name in ("query.faa", "query.interproscan.tsv", "query.answers.tsv"))


@dataclass(frozen=True)
class Demo:
    training: TrainingSummary
    annotation: Summary
    evaluation: Evaluation
    pathways: Rows


def run_demo(path: Path, progress: Progress) -> Demo:
    with connect(path, write=True) as connection:
        if connection.execute(statement("training/has_own_reference")).fetchall()[0][0]:
            raise RmotifError(f"{path} has a reference or a model of its own. Give the demo another --db.")
    load_files(path, [SAMPLE / "pathways.tsv"], None, replace=False, progress=Progress(), taxon=None)
    with _compiling_ahead():
        training = train(path, [_REFERENCE], TrainingSettings(), None, progress)
        annotation = annotate(path, Request(_QUERIES, batch=_BATCH), progress)
    with connect(path, write=True) as connection:  # They are Swiss-Prot entries, which a FASTA file cannot say.
        connection.execute(statement("store/mark_reviewed"), {"batch": _BATCH})
    (evaluation,) = evaluate(path, _BATCH, None, None, progress)
    return Demo(training, annotation, evaluation, pathways(path, _BATCH, None, None, None, False, None, progress))


@contextmanager
def _compiling_ahead() -> Iterator[None]:
    with ExitStack() as stack:
        if granted_threads() > 1:
            command = [sys.executable, "-P", "-m", "rmotif.calling.warm_up"]
            stack.callback(stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL)).terminate)
        yield
