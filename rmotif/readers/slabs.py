"""Parsing the slabs of one file on several threads."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol, TypeVar

import pyarrow as pa

from rmotif.readers.columns import BadValue
from rmotif.readers.source import Source
from rmotif.resources import granted_threads

_MOST_THREADS = 4  # More would only wait for the one that reads the file.


class Slab(Protocol):
    """Whole records of a file."""

    left_out: Counter[str]

    def place(self, row: int) -> tuple[str, int]:
        """What to call a record in an error, and its line."""


B = TypeVar("B", bound=Slab)
T = TypeVar("T")
R = TypeVar("R")


def parse_slabs(source: Source, parse: Callable[[B], R], slabs: Iterable[B]) -> Iterator[R]:
    def work(slab: B) -> tuple[R, Counter[str]]:
        try:
            return parse(slab), slab.left_out
        except BadValue as error:
            what, line = slab.place(error.row)
            raise source.unreadable(what, error, line) from None

    for result, left_out in in_order(work, slabs):
        source.left_out.update(+left_out)
        yield result


def in_order(work: Callable[[T], R], jobs: Iterable[T]) -> Iterator[R]:
    """`map` on the granted threads, only a few jobs ahead. Errors too come in the jobs' order."""
    threads = min(pa.cpu_count(), granted_threads(), _MOST_THREADS)
    if threads == 1:
        yield from map(work, jobs)
        return
    begun: deque[Future[R]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        jobs = iter(jobs)
        while True:
            try:
                begun.append(pool.submit(work, next(jobs)))
            except Exception as error:
                yield from (result.result() for result in begun)
                if isinstance(error, StopIteration):
                    return
                raise
            if len(begun) > threads:
                yield begun.popleft().result()
