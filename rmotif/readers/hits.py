"""What the readers of InterPro hits share."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from rmotif.readers.records import Aside, Hit

_ENTRY = re.compile(r"IPR[0-9]{6}")
_ROWS_PER_RECORD = 10_000
ON_NUCLEOTIDES = "InterProScan was run on nucleotides, so its hits fit no protein. Run it on the proteins."


def hit(interpro_id: str, start: str | int, stop: str | int) -> Hit:
    if not _ENTRY.fullmatch(interpro_id := interpro_id.upper()):
        raise ValueError(f"{interpro_id[:40]!r} is not an InterPro accession such as IPR000001")
    if not 0 <= int(start) <= int(stop) < 1 << 31:
        raise ValueError(f"a hit cannot run from {start} to {stop}")
    return Hit(interpro_id, max(int(start), 1), int(stop))


def by_protein(rows: Iterable[Aside]) -> Iterator[Aside]:
    """Merge neighbouring rows of one protein."""
    for _, group in groupby(rows, lambda row: (row.names, row.md5, row.length)):
        while some := list(islice(group, _ROWS_PER_RECORD)):
            some[0].hits = list(dict.fromkeys(hit for row in some for hit in row.hits))
            yield some[0]


def for_each_name(names: list[str], md5: str, sequence: str | None, hits: list[Hit]) -> list[Aside]:
    """XML and JSON give identical sequences one record."""
    length = len("".join(sequence.split())) if sequence else None
    return [Aside([name], None, md5.lower(), length, hits, sequence=sequence) for name in names or [md5]]
