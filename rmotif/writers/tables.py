"""Rows in the general table formats. Each writer is a context manager that yields the function taking the rows."""

import io
import json
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from csv import writer as csv_writer
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from rmotif.errors import RmotifError

Write = Callable[[pa.Table], None]

XLSX_ROWS = 1_048_575  # A sheet's rows, less the header.
_ROWS_AT_ONCE = 65_536
_FORMULA = r"^(\s*[=+\-@])"


@contextmanager
def tsv(file: BinaryIO, schema: pa.Schema) -> Iterator[Write]:
    """Never quoted, so a tab or line break inside a value becomes a space."""
    file.write("\t".join(schema.names).encode() + b"\n")

    def write(rows: pa.Table) -> None:
        for batch in rows.combine_chunks().to_batches(_ROWS_AT_ONCE):
            cells = [_on_one_line(column.cast(pa.string())) for column in batch.columns]
            cells[-1] = pc.binary_join_element_wise(cells[-1], _text(""), _text("\n"), null_handling="replace")
            file.write(_bytes(pc.binary_join_element_wise(*cells, _text("\t"), null_handling="replace")))

    yield write


@contextmanager
def csv(file: BinaryIO, schema: pa.Schema) -> Iterator[Write]:
    """Spreadsheets open CSV and run what looks like a formula, quoted or not, so such text gains an apostrophe."""
    from pyarrow.csv import CSVWriter, WriteOptions

    def defused(column: pa.ChunkedArray) -> pa.ChunkedArray:
        return pc.replace_substring_regex(column, _FORMULA, r"'\1") if column.type == pa.string() else column

    header = io.StringIO()
    csv_writer(header, lineterminator="\n").writerow(re.sub(_FORMULA, r"'\1", name) for name in schema.names)
    file.write(header.getvalue().encode())
    with CSVWriter(file, schema, write_options=WriteOptions(include_header=False)) as writer:
        yield lambda rows: writer.write_table(pa.Table.from_arrays(list(map(defused, rows.columns)), schema=schema))


@contextmanager
def parquet(file: BinaryIO, schema: pa.Schema) -> Iterator[Write]:
    from pyarrow.parquet import ParquetWriter

    with ParquetWriter(file, schema, compression="zstd") as writer:
        yield writer.write_table


@contextmanager
def jsonl(file: BinaryIO, schema: pa.Schema) -> Iterator[Write]:
    def write(rows: pa.Table) -> None:
        for batch in rows.to_batches(_ROWS_AT_ONCE):
            file.write("".join(json.dumps(row) + "\n" for row in batch.to_pylist()).encode())

    yield write


@contextmanager
def xlsx(file: BinaryIO, schema: pa.Schema) -> Iterator[Write]:
    """Rows wait in memory until all are known to fit, since making the sheet is the slow part."""
    held: list[pa.Table] = []

    def write(rows: pa.Table) -> None:
        held.append(rows)
        check_fits_a_sheet(sum(map(len, held)))

    yield write
    _save_workbook(file, schema, held)


WRITERS: dict[str, Callable[[BinaryIO, pa.Schema], AbstractContextManager[Write]]] = {
    "tsv": tsv,
    "csv": csv,
    "parquet": parquet,
    "jsonl": jsonl,
    "xlsx": xlsx,
}
EXTENSIONS: dict[str, tuple[str, ...]] = {
    "tsv": (".tsv", ".tab"),
    "csv": (".csv",),
    "parquet": (".parquet", ".pq"),
    "jsonl": (".jsonl", ".ndjson"),
    "xlsx": (".xlsx",),
}


def check_fits_a_sheet(rows: int) -> None:
    if rows > XLSX_ROWS:
        raise RmotifError(f"An xlsx sheet holds at most {XLSX_ROWS:,} rows, and there are more. Write TSV or Parquet.")


def open_table(file: BinaryIO, format: str, schema: pa.Schema) -> AbstractContextManager[Write]:
    if format in ("parquet", "xlsx") and file.isatty():
        raise RmotifError(f"{format} is not text for a terminal. Pass -o FILE.")
    return WRITERS[format](file, schema)


def write_whole(file: BinaryIO, format: str, rows: pa.RecordBatchReader) -> None:
    with open_table(file, format, rows.schema) as write:
        for batch in rows:
            write(pa.Table.from_batches([batch]))


def _save_workbook(file: BinaryIO, schema: pa.Schema, tables: list[pa.Table]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet("rmotif")
    sheet.freeze_panes = "B2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(schema))}{sum(map(len, tables)) + 1}"
    for number, field in enumerate(schema, 1):
        sheet.column_dimensions[get_column_letter(number)].width = 20 if field.type == pa.string() else 13

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", value))
        # The type keeps =A1 from being a formula; the Text format keeps 001 and 1.1.1.1 as they are when edited.
        text.data_type, text.number_format = "s", "@"
        return text

    sheet.append(schema.names)
    for table in tables:
        for batch in table.to_batches(_ROWS_AT_ONCE):
            for row in batch.to_pylist():
                sheet.append([cell(value) for value in row.values()])
    archive = io.BytesIO()  # A zip file needs seeking, which a pipe or a compressor cannot do.
    book.save(archive)
    file.write(archive.getbuffer())


def _on_one_line(cells: pa.Array) -> pa.Array:
    text = _bytes(cells)
    if b"\t" in text or b"\n" in text or b"\r" in text:
        return pc.replace_substring_regex(cells, r"[\t\r\n]", " ")
    return cells


def _bytes(strings: pa.Array) -> bytes:
    """The strings end to end, straight from Arrow's buffer."""
    _, offsets, data = strings.buffers()
    if data is None or not len(strings):
        return b""
    bounds = memoryview(offsets)[4 * strings.offset : 4 * (strings.offset + len(strings) + 1)].cast("B").cast("i")
    return data[bounds[0] : bounds[-1]].to_pybytes()


def _text(value: str) -> pa.Scalar:
    # Converting a Python value would make pyarrow import pandas, which takes longer than writing a proteome.
    offsets = memoryview(bytearray(8)).cast("i")
    offsets[1] = len(value)
    return pa.StringArray.from_buffers(1, pa.py_buffer(offsets), pa.py_buffer(value.encode()))[0]
