"""Progress, messages and tables: drawn with rich on a terminal, plain when piped."""

import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING, TextIO

from rmotif.display import aligned, cells_of, printable
from rmotif.progress import Advance, Progress, Total

if TYPE_CHECKING:
    from rich.table import Table

__all__ = ["TerminalProgress", "fits_terminal", "paragraph", "printable", "say", "show_table"]

_GAP = 2
_LONGEST_WORD = 24  # A longer one, such as a sequence, may be folded.
_NARROWEST_TEXT = 16


def say(message: str) -> None:
    print(paragraph(message) if sys.stderr.isatty() else message, file=sys.stderr, flush=True)


def paragraph(text: str, indent: str = "") -> str:
    """Each line broken at spaces to fit the terminal, so that ids and commands stay whole."""
    import textwrap

    wrapper = textwrap.TextWrapper(_width(), indent, indent, break_long_words=False, break_on_hyphens=False)
    return "\n".join(map(wrapper.fill, text.split("\n")))


def show_table(
    header: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None, file: TextIO | None = None
) -> None:
    """Print a table for people to read. Cells are text, never markup or terminal codes.

    On a terminal long cells wrap, and a table that is still too wide becomes a list of records.
    """
    file = file or sys.stdout
    cells = cells_of([header, *rows])
    if not file.isatty():
        print(*([title] if title else []), *aligned(cells), sep="\n", file=file)
        return
    from rich.console import Console

    console = Console(file=file, width=_width())
    if title:
        console.print(printable(title), style="bold", markup=False, highlight=False, emoji=False)
    widths = _column_widths(cells)
    console.print(_table(cells, widths) if widths else _records(cells))


def fits_terminal(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bool:
    return bool(_column_widths(cells_of([header, *rows])))


def _width() -> int:
    import shutil

    return shutil.get_terminal_size().columns


def _column_widths(cells: list[list[str]]) -> list[int]:
    """Each column gets its longest word, and the rest goes to those that wrap. Empty if that is too wide."""
    columns = list(zip(*cells, strict=True))
    wanted = [max(1, *map(len, column)) for column in columns]
    words = [max((len(word) for cell in column for word in cell.split()), default=1) for column in columns]
    least = [word if _NARROWEST_TEXT < word <= _LONGEST_WORD else _NARROWEST_TEXT for word in words]
    widths = [*map(min, wanted, least)]
    spare = _width() - sum(widths) - _GAP * (len(widths) - 1)
    for _ in range(spare):
        if short := [place for place, most in enumerate(wanted) if widths[place] < most]:
            widths[min(short, key=widths.__getitem__)] += 1
    return widths if spare >= 0 else []


def _table(cells: list[list[str]], widths: list[int]) -> "Table":
    from rich import box
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, _GAP - 1, 0, 0), pad_edge=False)
    for name, width in zip(cells[0], widths, strict=True):
        table.add_column(Text(name), overflow="fold", width=width)
    for row in cells[1:]:
        table.add_row(*map(Text, row))
    return table


def _records(cells: list[list[str]]) -> "Table":
    """A line for each value that is there. With no rows, the columns' names."""
    from rich.table import Table
    from rich.text import Text

    table = Table.grid(padding=(0, _GAP))
    table.add_column(style="bold", max_width=_width() // 2, overflow="fold")
    table.add_column(overflow="fold")
    for number, row in enumerate(cells[1:] or [[" "] * len(cells[0])]):
        if number:
            table.add_row()
        for name, cell in zip(cells[0], row, strict=True):
            if cell:
                table.add_row(Text(name), Text(cell))
    return table


class TerminalProgress(Progress):
    """A bar with rate and time left on a terminal; in a log, a line now and then for work that is slow."""

    _SECONDS_BETWEEN_LINES = 30
    _SECONDS_WORTH_A_LINE = 2

    def __init__(self) -> None:
        self._last_note: str | None = None

    def note(self, message: str) -> None:
        if message != self._last_note:  # Two steps of one command may have the same caveat.
            say(message)
        self._last_note = message

    def task(self, description: str, total: Total = None, unit: str = "") -> AbstractContextManager[Advance]:
        return (self._bar if sys.stderr.isatty() else self._lines)(description, total, unit)

    @contextmanager
    def _bar(self, description: str, total: Total, unit: str) -> Iterator[Advance]:
        from rich import progress
        from rich.console import Console

        started, done = time.monotonic(), 0.0
        columns = (
            progress.SpinnerColumn(),
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TextColumn("{task.fields[state]}", markup=False),
            progress.TimeElapsedColumn(),
        )
        with progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(description, total=_now(total), state="")

            def advance(amount: float) -> None:
                nonlocal done
                done += amount
                state = _state(done, _now(total), unit, time.monotonic() - started)
                bar.update(task, completed=done, total=_now(total), state=state)

            yield advance

    @contextmanager
    def _lines(self, description: str, total: Total, unit: str) -> Iterator[Advance]:
        started = last_line = time.monotonic()
        done = 0.0

        def advance(amount: float) -> None:
            nonlocal done, last_line
            done += amount
            if time.monotonic() - last_line >= self._SECONDS_BETWEEN_LINES:
                last_line = time.monotonic()
                say(f"{description}: {_state(done, _now(total), unit, last_line - started)}")

        yield advance
        if (seconds := time.monotonic() - started) >= self._SECONDS_WORTH_A_LINE:
            say(f"{description}: done in {seconds:.0f} s")


def _now(total: Total) -> float | None:
    return total() if callable(total) else total


def _state(done: float, total: float | None, unit: str, seconds: float) -> str:
    rate = done / max(seconds, 1e-9)
    parts = [f"{done:,.0f} {unit}, {rate:,.0f}/s"] if unit else []
    if total and 0 < done < total:
        minutes, rest = divmod(round((total - done) / rate), 60)
        parts.append(f"{done / total:.0%}, {minutes}:{rest:02} left")
    return ", ".join(parts)
