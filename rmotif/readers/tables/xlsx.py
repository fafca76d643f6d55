"""A lab's table of proteins in an Excel workbook. Every visible sheet with an id and a sequence column is read."""

import datetime
import tempfile
import warnings
import zipfile
import zlib
from array import array
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, islice
from typing import IO, Any

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse
from openpyxl.reader.excel import ExcelReader
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from rmotif import ec
from rmotif.readers.records import Columns
from rmotif.readers.source import Source
from rmotif.readers.tables.header import HEADER_WITHIN_ROWS, Header, best_header
from rmotif.readers.tables.rows import Table

MAX_UNPACKED_BYTES = 1 << 30
_DATES = (datetime.date, datetime.time, datetime.timedelta)


def read(source: Source) -> Iterator[Columns]:
    with ExitStack() as stack:
        file = stack.enter_context(tempfile.TemporaryFile())  # A zip archive is read from its end.
        while piece := source.stream.read(1 << 20):
            file.write(piece)
            source.record_ended()
        try:
            if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > MAX_UNPACKED_BYTES:
                raise source.error(f"the workbook is past the limit of {MAX_UNPACKED_BYTES >> 30} GB. Save it as TSV.")
            yield from _sheets(source, _Workbook(file, stack))
        except (zipfile.BadZipFile, zlib.error, EOFError, SyntaxError, LookupError, ValueError, TypeError) as error:
            if isinstance(error, DefusedXmlException) or isinstance(error.__cause__, DefusedXmlException):
                raise source.error("the workbook's XML declares entities, so it is not read. Save it anew.") from None
            problem = (
                "this zip archive is truncated, or no Excel workbook. Unpack it, or save the table as .xlsx or CSV."
            )
            raise source.error(problem) from error


class _Workbook(ExcelReader):
    """Keeps the workbook's strings, which hold all its sequences, on disk instead of in a list."""

    def __init__(self, file: IO[bytes], stack: ExitStack, *, strings: "_Strings | None" = None) -> None:
        super().__init__(file, read_only=True, data_only=strings is not None, keep_links=False)
        self._file, self._stack, self._strings = file, stack, strings
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Of styles and extensions, which do not matter here.
            self.read()

    def read_strings(self) -> None:
        if self._strings is None:
            self._strings = _Strings(self._stack.enter_context(tempfile.TemporaryFile()))  # noqa: SIM115
            if part := self.package.find(SHARED_STRINGS):
                self._strings.fill(self.archive.open(part.PartName[1:]))
        self.shared_strings = self._strings

    def results(self, title: str) -> Iterator[tuple[Any, ...]]:
        """A sheet's rows with the saved results of its formulas. The second pass starts only if it has any."""
        sheet = _Workbook(self._file, self._stack, strings=self._strings).wb[title]
        sheet.reset_dimensions()
        yield from sheet.iter_rows()


class _Strings:
    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._ends = file, array("q", [0])

    def fill(self, xml: IO[bytes]) -> None:
        events = iterparse(xml, ("start", "end"))
        _, root = next(events)
        space = f"{{{SHEET_MAIN_NS}}}"
        for event, item in events:
            if event == "end" and item.tag == f"{space}si":
                text = "".join(run.text or "" for run in item.findall(f"{space}t") + item.findall(f"{space}r/{space}t"))
                self._ends.append(self._ends[-1] + self._file.write(text.replace("_x000D_", "").encode()))
                root.clear()

    def __getitem__(self, index: int) -> str:
        self._file.seek(self._ends[index])
        return self._file.read(self._ends[index + 1] - self._ends[index]).decode()


def _sheets(source: Source, book: _Workbook) -> Iterator[Columns]:
    headers = []
    for sheet in book.wb.worksheets:
        if sheet.sheet_state != "visible":
            continue
        sheet.reset_dimensions()  # Some programs record them wrongly.
        rows = enumerate(sheet.iter_rows(), 1)
        top = list(islice(rows, HEADER_WITHIN_ROWS))
        header = best_header(Header.of([_text(cell) for cell in row], number) for number, row in top)
        if header:
            headers.append(header)
        if header and header.is_complete:
            table = Table(source, header, sheet.title)
            body = _with_results(chain(top[header.line :], rows), book.results(sheet.title))
            yield from table.from_rows((number, _cells(row, number, header, table, source)) for number, row in body)
    best = best_header(headers)
    if best is None:
        raise source.error("no sheet has a header row. Name the columns id, sequence and EC.")
    if not best.is_complete:
        raise source.error(best.what_is_missing(), best.line)


def _with_results(rows: Iterator[tuple[int, Any]], results: Iterator[Any]) -> Iterator[tuple[int, Any]]:
    """A formula stands for its saved result or, having none, for its own text."""
    numbered = enumerate(results, 1)
    for number, row in rows:
        if any(cell.data_type == "f" for cell in row):
            saved = next(found for at, found in numbered if at == number)
            row = [
                cell if result.value is None and result.data_type == "n" else result
                for cell, result in zip(row, saved, strict=True)
            ]
        yield number, row


def _cells(row: Any, number: int, header: Header, table: Table, source: Source) -> list[str]:
    for place, cell in enumerate(row):
        problem = None
        if place in header.ecs and isinstance(cell.value, _DATES):
            problem = f"{_text(cell)} {ec.DATE_ADVICE}"
        elif place in header.ecs and isinstance(cell.value, float) and not cell.value.is_integer():
            problem = f"{cell.value} is a number, in which 3.1 and 3.10 are the same. Write it as text, like 3.1.-.-."
        elif place == header.places["id"] and isinstance(cell.value, _DATES):
            problem = f"{_text(cell)} is a date: the spreadsheet has converted an id. Format the column as text."
        if problem:
            raise source.error(f"{table.cell(place, number)}: {problem}", number)
    cells = [_text(cell) for cell in row[: len(header.cells)]]
    return cells + [""] * (len(header.cells) - len(cells))


def _text(cell: Any) -> str:
    """A cell as the sheet shows it: the number 1 in the format 000 is the id 001."""
    value = cell.value
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, int) and set(cell.number_format) == {"0"}:
        return str(value).zfill(len(cell.number_format))
    return "" if value is None else str(value).removesuffix(" 00:00:00")
