"""TSV and CSV tables of proteins: UniProt's export, or a lab's own."""

import csv
from collections.abc import Iterator
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from rmotif.readers.records import Columns, side_table
from rmotif.readers.source import Source, as_text, numbered_lines
from rmotif.readers.tables.header import Header, find_header
from rmotif.readers.tables.rows import Table
from rmotif.schemas import NAMES

_SLAB = 4 << 20  # Smaller than for other formats, as nearly all of a table is kept.


def read(source: Source) -> Iterator[Columns]:
    """Arrow splits plain text. From the first quoted cell or uneven row on, rows are split one at a time."""
    header = find_header(source.head)
    assert header is not None
    table, slabs = Table(source, header), source.slabs(after_line=header.line, size=_SLAB)
    for first, slab in slabs:
        if columns := _plain_columns(slab, header):
            yield table.from_columns(columns, first + np.arange(len(columns[0])))
        else:
            lines = numbered_lines(as_text(chain([(first, slab)], slabs)))
            yield from table.from_rows(split_rows(source, lines, header.separator, len(header.cells)))


def read_side(source: Source) -> Iterator[pa.Table]:
    """A table without sequences gives EC numbers or names to proteins from elsewhere."""
    for records, _, _ in read(source):
        yield side_table(**{name: records[name] for name in ("protein_id", "line", "ecs", "description", *NAMES)})


def _plain_columns(data: memoryview, header: Header) -> list[pa.Array] | None:
    names = [*map(str, range(len(header.cells)))]
    try:
        table = pa.csv.read_csv(
            pa.py_buffer(data),
            pa.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
            pa.csv.ParseOptions(delimiter=header.separator, quote_char=False, ignore_empty_lines=False),
            pa.csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    columns = [column.combine_chunks() for column in table.columns]
    is_quoted = any(pc.any(pc.starts_with(column, quote)).as_py() for column in columns for quote in ('"', ' "'))
    return None if is_quoted else columns


def split_rows(
    source: Source, lines: Iterator[tuple[int, str]], separator: str, width: int = 0
) -> Iterator[tuple[int, list[str]]]:
    """Only a cell that opens with a quote is quoted: UniProt has bare quotes inside its notes."""
    openings = (f'{separator}"', f'{separator} "')
    for number, line in lines:
        cells = line.split(separator)
        if '"' in line and (line.startswith('"') or any(opening in line for opening in openings)):
            # In a full row of a TSV, a quote that opens a cell and does not close it is part of the text.
            is_full_tsv_row = separator == "\t" and (
                not width or (len(cells) == width and cells[-1].count('"') % 2 == 0)
            )
            following = () if is_full_tsv_row else (text + "\n" for _, text in lines)
            try:
                rows = csv.reader(
                    chain([line + "\n"], following), delimiter=separator, skipinitialspace=True, strict=True
                )
                cells = next(rows)
            except csv.Error as error:
                if not is_full_tsv_row:
                    raise source.error(f"a quoted cell is not closed properly ({error}). Correct it.", number) from None
        yield number, cells
