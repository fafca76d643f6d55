"""What the readers of InterPro hits share."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from rmotif.readers.records import InterProHit, SideRecord
from rmotif.readers.source import Source, numbered_lines
from rmotif.readers.tables.delimited import split_rows

ENTRY = re.compile(r"IPR[0-9]{6}")
_ROWS_PER_RECORD = 10_000
ON_NUCLEOTIDES = "InterProScan was run on nucleotides, so its hits fit no protein. Run it on the proteins."


def hit(interpro_id: str, start: str | int, stop: str | int) -> InterProHit:
    if not ENTRY.fullmatch(interpro_id := interpro_id.upper()):
        raise ValueError(f"{interpro_id[:40]!r} is not an InterPro accession such as IPR000001")
    first, last = whole_number(start), whole_number(stop)
    if not 0 <= first <= last < 1 << 31:
        raise ValueError(f"a hit cannot run from {start} to {stop}")
    return InterProHit(interpro_id, max(first, 1), last)


def whole_number(value: str | int) -> int:
    """Also as a table that has been through a data frame writes it: 3.0."""
    if not (number := float(value)).is_integer():
        raise ValueError(f"{value!r} is not a whole number")
    return int(number)


def table_rows(source: Source, second_cell: str) -> Iterator[tuple[int, list[str]]]:
    """The rows of a table that has no header of its own, from the first whose second cell has this pattern."""
    first = re.search(rf'([\t,;]) *"?{second_cell}"? *\1', source.head)
    assert first is not None
    lines = numbered_lines(source.pieces(after_line=source.head.count("\n", 0, first.start())))
    for number, cells in split_rows(source, lines, first[1]):
        if any(map(str.strip, cells)) and not cells[0].startswith("#"):
            yield number, cells


def by_protein(rows: Iterable[SideRecord]) -> Iterator[SideRecord]:
    """Merge neighbouring rows of one protein."""
    for _, group in groupby(rows, lambda row: (row.names, row.md5, row.length)):
        while some := list(islice(group, _ROWS_PER_RECORD)):
            some[0].hits = list(dict.fromkeys(hit for row in some for hit in row.hits))
            yield some[0]


def for_each_name(names: list[str], md5: str, sequence: str | None, hits: list[InterProHit]) -> list[SideRecord]:
    """XML and JSON give identical sequences one record."""
    length = len("".join(sequence.split())) if sequence else None
    return [SideRecord([name], None, md5.lower(), length, hits, sequence=sequence) for name in names or [md5]]
