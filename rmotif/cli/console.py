"""Progress, messages and tables: drawn with rich on a terminal, plain when piped."""

import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import TextIO

from rmotif.progress import Advance, Progress, Total

_CONTROL_CHARACTERS = dict.fromkeys([*range(32), *range(127, 160)], " ")


def printable(text: str) -> str:
    return text.translate(_CONTROL_CHARACTERS)


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def show_table(
    header: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None, file: TextIO | None = None
) -> None:
    """Print a table for people to read. Cells are text, never markup or terminal codes."""
    file = file or sys.stdout
    cells = [["" if value is None else printable(str(value)) for value in row] for row in rows]
    if file.isatty():
        _draw_table(header, cells, title, file)
        return
    widths = [max(map(len, column)) for column in zip(header, *cells, strict=True)]
    if title:
        print(title, file=file)
    for row in [header, *cells]:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip(), file=file)


def _draw_table(header: Sequence[str], cells: list[list[str]], title: str | None, file: TextIO) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(title=Text(title, "bold") if title else None, title_justify="left", box=box.SIMPLE_HEAD)
    for name in header:
        table.add_column(Text(name), overflow="fold")
    for row in cells:
        table.add_row(*map(Text, row))
    Console(file=file).print(table)


class TerminalProgress(Progress):
    """A bar with rate and time left on a terminal; in a log, a line now and then for work that is slow."""

    _SECONDS_BETWEEN_LINES = 30
    _SECONDS_WORTH_A_LINE = 2

    def note(self, message: str) -> None:
        say(message)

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
