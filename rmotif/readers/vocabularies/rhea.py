"""Rhea's tables of cross-references and of directions."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from rmotif import ec
from rmotif.readers.source import Source
from rmotif.readers.tables.delimited import split_rows

_DATABASES = {"EC": "EC", "KEGG_REACTION": "KEGG", "METACYC": "MetaCyc", "ECOCYC": "MetaCyc"}
_OF_FORMAT = {"Rhea EC numbers": "EC", "Rhea KEGG ids": "KEGG", "Rhea MetaCyc ids": "MetaCyc"}


def read_links(source: Source) -> Iterator[tuple[str, int, int, str, str]]:
    """The format, the master id, the id that the link hangs on, the other database and its id."""
    only = _OF_FORMAT.get(source.format.name)
    for number, cells in _rows(source, 4 if only else 5):
        if database := only or _DATABASES.get(cells[4].upper()):
            with source.parsing("this row", number):
                # Rhea escapes the + of a MetaCyc id as in a URL, sometimes twice.
                other = ec.normalise(cells[3]) if database == "EC" else unquote(unquote(cells[3]))
                yield source.format.name, _id(cells[2]), _id(cells[0]), database, other


def read_directions(source: Source) -> Iterator[tuple[int, ...]]:
    for number, cells in _rows(source, 4):
        with source.parsing("this row", number):
            yield tuple(map(_id, cells[:4]))


def _rows(source: Source, width: int) -> Iterator[tuple[int, list[str]]]:
    separator = next((mark for mark in "\t,;" if mark in source.head.lstrip().partition("\n")[0]), "\t")
    for number, row in split_rows(source, source.lines(), separator):
        cells = [cell.strip() for cell in row]
        if any(cells) and not cells[0].upper().startswith("RHEA_ID"):
            if len(cells) < width or not all(cells[:width]):
                raise source.error(f"expected {width} columns. Download the file again.", number)
            yield number, cells


def _id(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise ValueError(f"{text[:40]!r} is not a Rhea id")
    return int(text)
