"""Annotating chunks on this machine's threads."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

from rmotif.calling.annotator import Annotator
from rmotif.running.budget import Budget
from rmotif.running.jobs import Engine, Work
from rmotif.running.overlap import ahead
from rmotif.schemas import Annotated
from rmotif.store.connection import Connection


@contextmanager
def open_threads(connection: Connection, budget: Budget, fast: bool) -> Iterator[Engine]:
    """The next chunk is handed out before this one is done, so that no thread waits for the slowest."""
    annotator = Annotator.open(connection, fast)
    with ExitStack() as stack:
        pool = ThreadPoolExecutor(budget.threads)
        # No waiting: Ctrl-C in the middle of an import can leave a lock held that a worker needs.
        stack.callback(pool.shutdown, wait=False, cancel_futures=True)

        def engine(jobs: Iterable[Work]) -> Iterator[tuple[Work, Annotated | None]]:
            begun = (
                (job, None if job.queries is None else annotator.begin(job.queries, pool, budget.threads, job.is_last))
                for job in jobs
            )
            waiting = stack.enter_context(ahead(begun, min(budget.depth, 1)))
            return ((job, calls() if calls else None) for job, calls in waiting)

        yield engine
