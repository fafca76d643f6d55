"""Tables as plain text and as HTML, for terminals and notebooks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

_CONTROL_CHARACTERS = dict.fromkeys([*range(32), *range(127, 160)], " ")
_ROWS_SHOWN = 20
_CELL_SHOWN = 80


def printable(text: str) -> str:
    return text.translate(_CONTROL_CHARACTERS)


def cells_of(rows: Iterable[Sequence[object]]) -> list[list[str]]:
    return [["" if value is None else printable(str(value)) for value in row] for row in rows]


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows]


@dataclass(frozen=True)
class Preview:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]  # Only the first few are shown.
    notes: Sequence[str] = ()
    total: int = 0  # Of rows, if `rows` are not all.

    def parts(self) -> tuple[list[list[str]], list[str]]:
        cells = cells_of([self.header, *self.rows[:_ROWS_SHOWN]])
        total = max(self.total, len(self.rows))
        more = [f"The first {len(cells) - 1} of {total:,} rows."] if total >= len(cells) else []
        cut = [[cell if len(cell) <= _CELL_SHOWN else f"{cell[:_CELL_SHOWN]}..." for cell in row] for row in cells]
        return cut, [*more, *self.notes]


class Displayed:
    """A result that shows itself briefly at Python's prompt and in Jupyter, whatever its size."""

    def preview(self) -> Preview:
        raise NotImplementedError

    def __repr__(self) -> str:
        preview = self.preview()
        cells, notes = preview.parts()
        return "\n".join([printable(preview.title), *aligned(cells), *map(printable, notes)])

    def _repr_html_(self) -> str:
        preview = self.preview()
        (header, *rows), notes = preview.parts()
        return (
            f"<p><strong>{escape(preview.title)}</strong></p><table><thead>{_row('th', header)}</thead>"
            f"<tbody>{''.join(_row('td', row) for row in rows)}</tbody></table>"
        ) + "".join(f"<p>{escape(note)}</p>" for note in notes)


def _row(tag: str, cells: Sequence[str]) -> str:
    return "<tr>" + "".join(f'<{tag} style="text-align: left">{escape(cell)}</{tag}>' for cell in cells) + "</tr>"
