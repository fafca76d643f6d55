"""InterPro's protein2ipr.dat: accession, entry, its name, signature, start and stop."""

from collections.abc import Iterator

from rmotif.readers.interpro.hits import ENTRY, by_protein, hit, table_rows
from rmotif.readers.records import SideRecord
from rmotif.readers.source import Source


def read(source: Source) -> Iterator[SideRecord]:
    return by_protein(_rows(source))


def _rows(source: Source) -> Iterator[SideRecord]:
    for number, cells in table_rows(source, ENTRY.pattern):
        try:
            name, entry, _, _, start, stop = cells[:6]
            side = SideRecord([name.strip()], number, hits=[hit(entry.strip(), start, stop)])
        except ValueError as error:
            raise source.unreadable("this row of six columns", error, number) from None
        yield side
