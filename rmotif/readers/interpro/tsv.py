"""InterProScan 5 and 6 TSV: 11 to 15 columns, mixed, with `-` or nothing for an absent value."""

import re
from collections.abc import Iterator

from rmotif.readers.interpro.hits import by_protein, hit, table_rows, whole_number
from rmotif.readers.records import SideRecord
from rmotif.readers.source import Source

_MD5 = re.compile(r"[0-9a-fA-F]{32}")
_ABSENT = ("", "-", "NULL", "NA")


def read(source: Source) -> Iterator[SideRecord]:
    return by_protein(_rows(source))


def _rows(source: Source) -> Iterator[SideRecord]:
    for number, cells in table_rows(source, _MD5.pattern):
        if len(cells) < 11:
            problem = f"InterProScan writes 11 to 15 columns and this row has {len(cells)}. Is the file cut short?"
            raise source.error(problem, number)
        name, md5, entry = cells[0].strip(), cells[1].strip().lower(), cells[11].strip() if len(cells) > 11 else ""
        try:
            if not _MD5.fullmatch(md5) and md5 not in _ABSENT:
                raise ValueError(f"{md5[:40]!r} is not an MD5")
            hits = [] if entry in _ABSENT else [hit(entry, cells[6], cells[7])]
            side = SideRecord([name], number, None if md5 in _ABSENT else md5, whole_number(cells[2]), hits)
        except ValueError as error:
            raise source.unreadable("this row", error, number) from None
        yield side
