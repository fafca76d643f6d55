"""A lab's table of proteins in an Excel workbook. Every visible sheet with an id and a sequence column is read."""

import datetime
import tempfile
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import IO, Any

import openpyxl
from defusedxml import DefusedXmlException

from rmotif import ec
from rmotif.readers.records import Columns
from rmotif.readers.source import Source
from rmotif.readers.tables.cells import spilled_ecs
from rmotif.readers.tables.header import HEADER_WITHIN_ROWS, Header, best_header
from rmotif.readers.tables.rows import Table

MAX_UNPACKED_BYTES = 1 << 30
_DATES = (datetime.date, datetime.time, datetime.timedelta)


def read(source: Source) -> Iterator[Columns]:
    with tempfile.TemporaryFile() as file:  # A zip archive is read from its end.
        while piece := source.stream.read(1 << 20):
            file.write(piece)
            source.record_ended()
        try:
            if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > MAX_UNPACKED_BYTES:
                raise source.error(f"the workbook is past the limit of {MAX_UNPACKED_BYTES >> 30} GB. Save it as TSV.")
            yield from _sheets(source, file)
        except (zipfile.BadZipFile, zlib.error, EOFError, SyntaxError, LookupError, ValueError, TypeError) as error:
            if isinstance(error, DefusedXmlException) or isinstance(error.__cause__, DefusedXmlException):
                raise source.error("the workbook's XML declares entities, so it is not read. Save it anew.") from None
            problem = (
                "this zip archive is truncated, or no Excel workbook. Unpack it, or save the table as .xlsx or CSV."
            )
            raise source.error(problem) from error


def _open(file: IO[bytes], *, results: bool) -> openpyxl.Workbook:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Of styles and extensions, which do not matter here.
        return openpyxl.load_workbook(file, read_only=True, data_only=results, keep_links=False)


def _rows(sheet: Any) -> Iterator[tuple[int, Any]]:
    sheet.reset_dimensions()  # Some programs record them wrongly.
    return enumerate(sheet.iter_rows(), 1)


def _results(file: IO[bytes], title: str) -> Iterator[tuple[int, Any]]:
    """A sheet's rows with the saved results of its formulas. This second pass starts only if it has any."""
    yield from _rows(_open(file, results=True)[title])


def _sheets(source: Source, file: IO[bytes]) -> Iterator[Columns]:
    headers = []
    for sheet in _open(file, results=False).worksheets:
        if sheet.sheet_state != "visible":
            continue
        rows = _rows(sheet)
        top = list(islice(rows, HEADER_WITHIN_ROWS))
        header = best_header(Header.of([_text(cell) for cell in row], number) for number, row in top)
        if header:
            headers.append(header)
        if header and header.is_complete:
            header = replace(header, cells=[*header.cells, ""])  # For EC numbers typed beyond the last column.
            table = Table(source, header, sheet.title)
            body = _with_results(chain(top[header.line :], rows), _results(file, sheet.title))
            yield from table.from_rows((number, _cells(row, number, header, table, source)) for number, row in body)
    best = best_header(headers)
    if best is None:
        raise source.error("no sheet has a header row. Name the columns id, sequence and EC.")
    if not best.is_complete:
        raise source.error(best.what_is_missing(), best.line)


def _with_results(rows: Iterator[tuple[int, Any]], results: Iterator[tuple[int, Any]]) -> Iterator[tuple[int, Any]]:
    """A formula stands for its saved result or, having none, for its own text."""
    for number, row in rows:
        if any(cell.data_type == "f" for cell in row):
            saved = next(found for at, found in results if at == number)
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
    texts, width = [_text(cell) for cell in row], len(header.cells) - 1
    beyond = "; ".join(number for text in texts[width:] for number in spilled_ecs(text))
    return [*texts[:width], *[""] * (width - len(texts)), beyond]


def _text(cell: Any) -> str:
    """A cell as the sheet shows it: the number 1 in the format 000 is the id 001."""
    value = cell.value
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, int) and set(cell.number_format) == {"0"}:
        return str(value).zfill(len(cell.number_format))
    return "" if value is None else str(value).removesuffix(" 00:00:00").replace("_x000D_", "")
