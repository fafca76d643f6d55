"""TSV and CSV tables of proteins: UniProt's export, or a lab's own."""

import csv
from collections.abc import Iterator
from itertools import chain, islice

from rmotif.readers.columns import find_header
from rmotif.readers.records import Aside, Protein
from rmotif.readers.source import Source
from rmotif.readers.table import Table


def read(source: Source) -> Iterator[Protein]:
    header = find_header(source.head)
    assert header is not None
    return Table(source, header).proteins(_rows(source, header.line, header.separator, len(header.cells)))


def read_ecs(source: Source) -> Iterator[Aside]:
    """A table without sequences gives EC numbers to proteins from elsewhere."""
    return (Aside([protein.protein_id], protein.line, ecs=protein.ecs) for protein in read(source))


def _rows(source: Source, header_line: int, separator: str, width: int) -> Iterator[tuple[int, list[str]]]:
    """Only a cell that opens with a quote is quoted: UniProt has bare quotes inside its notes."""
    lines = islice(source.lines(), header_line, None)
    openings = (f'{separator}"', f'{separator} "')
    for number, line in lines:
        cells = line.split(separator)
        if '"' in line and (line.startswith('"') or any(opening in line for opening in openings)):
            # In a full row of a TSV, a quote that opens a cell and does not close it is part of the text.
            is_full_tsv_row = separator == "\t" and len(cells) == width and cells[-1].count('"') % 2 == 0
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
