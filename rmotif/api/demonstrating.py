"""The verb that runs the bundled sample end to end."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rmotif.api.annotating import Annotating
from rmotif.api.reporting import Reporting
from rmotif.api.training import Training, TrainingSummary
from rmotif.bundled import SAMPLE
from rmotif.errors import RmotifError

if TYPE_CHECKING:
    from rmotif.reports.evaluation import Evaluation
    from rmotif.running.request import Summary

DEMO_BATCH = "demo"
_REFERENCE = SAMPLE / "reference.tsv.gz"
_QUERIES = [SAMPLE / name for name in ("query.faa", "query.interproscan.tsv", "query.answers.tsv")]


@dataclass(frozen=True)
class Demo:
    training: TrainingSummary
    annotation: Summary
    evaluation: Evaluation


@contextmanager
def _compiling_ahead() -> Iterator[None]:
    import subprocess

    from rmotif.resources import granted_threads

    with ExitStack() as stack:
        if granted_threads() > 1:
            command = [sys.executable, "-P", "-m", "rmotif.calling.warm_up"]
            stack.callback(stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL)).terminate)
        yield


class Demonstrating(Training, Annotating, Reporting):
    def demo(self) -> Demo:
        """Train on the sample, annotate its queries and score them. Refuses a database that holds real work."""
        self._require_no_other_reference()
        with _compiling_ahead():
            training = self.train(_REFERENCE)
            annotation = self.annotate(*_QUERIES, batch=DEMO_BATCH)
        return Demo(training, annotation, self.evaluate(DEMO_BATCH))

    def _require_no_other_reference(self) -> None:
        from rmotif.store.connection import connect
        from rmotif.store.statements import statement

        with connect(self.path, write=True) as connection:
            if connection.execute(statement("training/has_own_reference")).fetchall()[0][0]:
                raise RmotifError(f"{self.path} has a reference or a model of its own. Give the demo another --db.")
