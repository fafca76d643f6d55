"""What the readers of InterPro hits share."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from rmotif.readers.records import Aside, Hit

_ENTRY = re.compile(r"IPR[0-9]{6}")
_ROWS_PER_RECORD = 10_000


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
