"""InterPro's protein2ipr.dat: accession, entry, its name, signature, start and stop."""

from collections.abc import Iterator

from rmotif.readers.hits import by_protein, hit
from rmotif.readers.records import Aside
from rmotif.readers.source import Source


def read(source: Source) -> Iterator[Aside]:
    return by_protein(_rows(source))


def _rows(source: Source) -> Iterator[Aside]:
    for number, line in source.lines():
        if not line.strip() or line.startswith("#"):
            continue
        cells = line.strip().split("\t")
        if len(cells) != 6:
            raise source.error(f"protein2ipr has 6 columns and this row has {len(cells)}. Correct it.", number)
        with source.parsing("this row", number):
            aside = Aside([cells[0].strip()], number, hits=[hit(cells[1].strip(), cells[4], cells[5])])
        yield aside
