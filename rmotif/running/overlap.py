"""Lets the stages of a pipeline of generators work at the same time."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from queue import Empty, Queue
from typing import TypeVar

Item = TypeVar("Item")

# A stage that waits for a pipe or for a cluster may never return, so leaving does not wait for it long.
_SECONDS_TO_STOP = 2


@dataclass(frozen=True)
class _End:
    error: BaseException | None = None


@contextmanager
def impatient_stack() -> Iterator[ExitStack]:
    """An ExitStack that does not wait long to close: a file cannot be closed while a stage waits to read it."""
    stack = ExitStack()
    try:
        yield stack
    finally:
        closing = threading.Thread(target=stack.close, daemon=True)
        closing.start()
        closing.join(_SECONDS_TO_STOP)


@contextmanager
def ahead(items: Iterable[Item], depth: int) -> Iterator[Iterator[Item]]:
    """Make the items in a thread that starts at once and stays at most `depth` ahead; with 0, in the caller's.

    An error arrives in its place, after the items that came before it.
    """
    if not depth:
        yield iter(items)
        return
    queue: Queue[Item | _End] = Queue(depth)
    stopped = threading.Event()

    def produce() -> None:
        end = _End()
        try:
            for item in items:
                if not stopped.is_set():
                    queue.put(item)
                if stopped.is_set():
                    break
        except BaseException as error:
            end = _End(error)
        if not stopped.is_set():
            queue.put(end)

    def consume() -> Iterator[Item]:
        while not isinstance(item := queue.get(), _End):
            yield item
        if item.error:
            raise item.error

    thread = threading.Thread(target=produce, daemon=True)
    thread.start()
    try:
        yield consume()
    finally:
        stopped.set()
        with suppress(Empty):
            queue.get_nowait()  # Frees a producer that waits for room.
        thread.join(_SECONDS_TO_STOP)
