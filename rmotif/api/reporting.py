"""The verbs that say how good the calls are."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rmotif.api.base import REFERENCE, File, Verbs

if TYPE_CHECKING:
    from rmotif.reports.evaluation import Evaluation
    from rmotif.store.connection import Connection


class Reporting(Verbs):
    def evaluate(
        self, batch: str | None = None, *, leave_out: int | str | None = None, threads: int | None = None
    ) -> Evaluation:
        """Score a batch's calls against its own EC numbers, annotating it first if it has no calls.

        With `leave_out`, a taxon's id or name, a model trained without that clade makes the calls, on the batch or
        else on the clade's reference proteins, and nothing is stored.
        """
        from rmotif.reports import evaluation
        from rmotif.reports.batches import choose_batch
        from rmotif.store.connection import connect

        with connect(self.path) as connection:
            if leave_out is not None:
                from rmotif.reports.leave_out import score_without

                return score_without(connection, leave_out, batch or REFERENCE, threads, self.progress)
            name, _ = choose_batch(connection, batch)
            evaluation.require_answers(connection, name)
        with annotated(self, name, threads) as (connection, _), self.progress.task("Scoring"):
            evaluation.focus(connection, name)
            return evaluation.score(connection, name)

    def report(self, batch: str | None = None, output: File | None = "report.html") -> None:
        """Write a batch's report as one HTML file, annotating the batch first if it has no calls."""
        from rmotif.reports.contents import read_contents
        from rmotif.reports.page import write_page
        from rmotif.writers.destination import as_destination, open_output, refuse_to_replace

        destination = as_destination(output)
        refuse_to_replace(destination, [self.path])
        with (
            open_output(destination) as file,
            annotated(self, batch) as (connection, name),
            self.progress.task("Writing the report"),
        ):
            write_page(file, read_contents(connection, name))


@contextmanager
def annotated(database: Verbs, batch: str | None, threads: int | None = None) -> Iterator[tuple[Connection, str]]:
    """A reading connection and the name of a batch that has calls."""
    from rmotif.api import Database
    from rmotif.reports.batches import choose_batch
    from rmotif.resources import granted_threads
    from rmotif.store.connection import connect

    with connect(database.path) as connection:
        name, state = choose_batch(connection, batch)
    if state == "loaded":
        database.progress.note(f"The batch {name!r} has no calls yet, so it is annotated first.")
        Database(database.path, progress=database.progress).annotate(batch=name, threads=threads)
    elif state == "outdated":
        database.progress.note(f"An earlier model made these calls. `rmotif annotate --batch {name}` renews them.")
    with connect(database.path) as connection:
        connection.execute(f"SET threads = {int(threads or granted_threads())}")
        yield connection, name
