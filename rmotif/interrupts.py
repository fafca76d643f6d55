"""Ctrl-C becomes a KeyboardInterrupt, at the latest at the next commit, chunk or step of progress.

DuckDB turns one into an error of its own. Arrow discards one that arrives while it looks for an optional package, and
Python one that arrives in a finaliser. So the signal itself is remembered.
"""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType


class _Handler:
    received: int | None = None

    def __call__(self, number: int, frame: FrameType | None) -> None:
        self.received = number
        raise KeyboardInterrupt


def stop_if_interrupted() -> None:
    """Within `plain_interrupts`, raise a KeyboardInterrupt that was lost on its way."""
    handlers = map(signal.getsignal, (signal.SIGINT, signal.SIGTERM))
    if any(isinstance(handler, _Handler) and handler.received for handler in handlers) and _gets_signals():
        raise KeyboardInterrupt


@contextmanager
def plain_interrupts() -> Iterator[None]:
    """A program that handles or ignores the signal itself is left to do so."""
    takes_over = _gets_signals() and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    try:
        if takes_over:
            signal.signal(signal.SIGINT, _Handler())
        yield
    except Exception:
        stop_if_interrupted()
        raise
    finally:
        if takes_over:
            signal.signal(signal.SIGINT, signal.default_int_handler)


@contextmanager
def termination_as_interrupt() -> Iterator[_Handler]:
    """A scheduler's SIGTERM or a closed terminal then tidies up as Ctrl-C does. The handler tells which it was."""
    handler, endings = _Handler(), [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
    taken = [number for number in endings if _gets_signals() and signal.getsignal(number) == signal.SIG_DFL]
    try:
        for number in taken:
            signal.signal(number, handler)
        yield handler
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)


def _gets_signals() -> bool:
    return threading.current_thread() is threading.main_thread()
