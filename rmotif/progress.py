"""How long-running work tells its caller how far it is."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Advance = Callable[[float], None]
Total = float | Callable[[], float | None] | None  # A function gives a running estimate.


class Progress:
    """Reports nothing. The command line passes a subclass that draws."""

    @contextmanager
    def task(self, description: str, total: Total = None, unit: str = "") -> Iterator[Advance]:
        """Yield a function to call with each amount of work done."""
        yield lambda amount: None

    def note(self, message: str) -> None:
        """Tell the user something that does not stop the work."""
