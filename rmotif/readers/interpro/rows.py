"""The rows of a table that has no header and whose rows differ in length, as columns."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.readers.columns import NO_TEXT, slices
from rmotif.readers.source import Source
from rmotif.readers.tables.delimited import split_rows

_ABSENT = ("", "-", "NULL", "NA")


class Rows:
    """Those of a slab that are neither empty nor comments."""

    def __init__(self, text: bytes | memoryview, separator: str, lines: int | np.ndarray) -> None:
        """`lines` has each line's number in the file, or the first one's."""
        self.left_out: Counter[str] = Counter()
        self._data = data = np.append(np.frombuffer(text, np.uint8), np.uint8(ord("\n")))
        self._ends = np.flatnonzero((data == ord(separator)) | (data == ord("\n")))  # Of all cells.
        self._starts = np.append(0, self._ends[:-1] + 1)
        lasts = np.flatnonzero(data[self._ends] == ord("\n"))
        firsts = np.append(0, lasts[:-1] + 1)
        starts, initials = self._starts[firsts], data[self._starts[firsts]]
        is_row = initials != ord("#")
        for line in np.flatnonzero((initials <= ord('"')) | (initials == ord(separator))):
            is_row[line] = bool(
                data[starts[line] : self._ends[lasts[line]]].tobytes().strip(f' \t"{separator}'.encode())
            )
        self._firsts, self.widths = firsts[is_row], (lasts - firsts + 1)[is_row]
        self.lines = (lines + np.arange(len(firsts)) if isinstance(lines, int) else lines)[is_row]

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def are_quoted(self) -> bool:
        initials = self._data[self._starts]
        return ord('"') in initials or ord('"') in self._data[self._starts[initials == ord(" ")] + 1]

    def texts(self, place: int) -> pa.Array:
        """Empty where a row is too short."""
        cells = self._firsts + np.minimum(place, self.widths - 1)
        starts = np.where(place < self.widths, self._starts[cells], self._ends[cells])
        return pc.ascii_trim(slices(self._data, starts, self._ends[cells]), ' \t"')

    def given(self, place: int) -> pa.Array:
        texts = self.texts(place)
        return pc.if_else(pc.is_in(texts, pa.array(_ABSENT)), NO_TEXT, texts)

    def place(self, row: int) -> tuple[str, int]:
        return "this row", int(self.lines[row])


def rows_of(source: Source, second_cell: str) -> Iterator[Rows]:
    """From the first row whose second cell has this pattern."""
    first = re.search(rf'([\t,;]) *"?{second_cell}"? *\1', source.head)
    assert first is not None
    for line, text in source.slabs(after_line=source.head.count("\n", 0, first.start())):
        rows = Rows(text, first[1], line)
        if first[1] != "\t" and rows.are_quoted:  # Then a cell can hold the separator.
            numbers, cells = zip(
                *split_rows(source, enumerate(str(text, "utf-8").split("\n"), line), first[1]), strict=True
            )
            plain = "\n".join("\x1f".join(row).replace("\n", " ") for row in cells)
            rows = Rows(plain.encode(), "\x1f", np.array(numbers))
        yield rows
