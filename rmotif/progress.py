"""How long-running work tells its caller how far it is."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from rmotif.interrupts import stop_if_interrupted

Advance = Callable[[float], None]
Total = float | Callable[[], float | None] | None  # A function gives a running estimate.


class Progress:
    """Reports nothing. The command line passes a subclass that draws."""

    def task(self, description: str, total: Total = None, unit: str = "") -> AbstractContextManager[Advance]:
        """Gives a function to call with each amount of work done."""
        return nullcontext(lambda amount: None)

    def note(self, message: str) -> None:
        """Tell the user something that does not stop the work."""


class Interruptible(Progress):
    """Passes progress on, and at each step raises a Ctrl-C that a library has lost."""

    def __init__(self, shown: Progress) -> None:
        self._shown = shown

    @contextmanager
    def task(self, description: str, total: Total = None, unit: str = "") -> Iterator[Advance]:
        with self._shown.task(description, total, unit) as advance:

            def step(amount: float) -> None:
                advance(amount)
                stop_if_interrupted()

            yield step
        stop_if_interrupted()

    def note(self, message: str) -> None:
        self._shown.note(message)
