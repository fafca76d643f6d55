"""InterProScan 5 and 6 TSV: 11 to 15 columns, mixed, with `-` or nothing for an absent value."""

import re
from collections.abc import Iterator

from rmotif.readers.hits import by_protein, hit
from rmotif.readers.records import Aside
from rmotif.readers.source import Source

_MD5 = re.compile(r"[0-9a-f]{32}")


def read(source: Source) -> Iterator[Aside]:
    return by_protein(_rows(source))


def _rows(source: Source) -> Iterator[Aside]:
    started = False
    for number, line in source.lines():
        cells = [cell.strip() for cell in line.split("\t", 12)[:12]]
        if line.startswith('"'):
            cells = [cell.strip('"') if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell for cell in cells]
        md5 = cells[1].lower() if len(cells) > 1 else ""
        if not _MD5.fullmatch(md5):
            if not started or not any(cells) or line.startswith("#"):  # A title, a header or a comment.
                continue
            if md5 not in ("", "-"):
                raise source.error(
                    "the second column is not an MD5, as InterProScan writes it. Correct the row.", number
                )
            md5 = ""
        if len(cells) < 11:
            problem = f"InterProScan writes 11 to 15 columns and this row has {len(cells)}. Is the file cut short?"
            raise source.error(problem, number)
        started = True
        entry = cells[11] if len(cells) > 11 else ""
        with source.parsing("this row", number):
            hits = [hit(entry, cells[6], cells[7])] if entry not in ("", "-", "NULL", "NA") else []
            aside = Aside([cells[0]], number, md5 or None, int(cells[2]), hits)
        yield aside
