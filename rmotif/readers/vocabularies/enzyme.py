"""The ENZYME database: enzyme.dat and enzclass.txt, as rows of the table `enzymes`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rmotif import ec
from rmotif.readers.source import Source

_NUMBER = re.compile(r"\d+\.\d+\.\d+\.n?\d+")
_CLASS = re.compile(r"(\d\. ?[\d-]+\. ?[\d-]+\. ?-) +(.+)")


class Enzyme(NamedTuple):
    ec: str
    name: str | None
    state: str = "active"
    successors: list[str] | None = None
    synonyms: list[str] | None = None


def read_entries(source: Source) -> Iterator[Enzyme]:
    """Only ID, DE and AN lines are read. The DR lines list Swiss-Prot's answers, which must not reach a model."""
    source.release = _release(r"Release of (\S+)", source)
    for first, lines in source.entries():
        numbers = [line[5:].strip() for line in lines if line.startswith("ID ")]
        if not numbers:
            continue
        name = _joined(lines, "DE ").replace("\n", " ").strip().removesuffix(".")
        with source.parsing("this entry", first):
            number = ec.normalise(numbers[0])
        if name.startswith("Transferred entry"):
            yield Enzyme(number, None, "transferred", _NUMBER.findall(name))
        elif name.startswith("Deleted entry"):
            yield Enzyme(number, None, "deleted")
        else:
            yield Enzyme(number, name or None, synonyms=_joined(lines, "AN ").split(".\n")[:-1] or None)


def read_classes(source: Source) -> Iterator[Enzyme]:
    source.release = _release(r"Release: +(\S+)", source)
    number, name = None, ""
    for line_number, line in source.lines():
        if number and line.startswith(" ") and line.strip() and not name.endswith("."):
            name += " " + line.strip()
        elif found := _CLASS.match(line):
            if number:
                yield Enzyme(number, name.removesuffix("."))
            with source.parsing("this line", line_number):
                number, name = ec.normalise(found[1].replace(" ", "")), found[2].strip()
    if number:
        yield Enzyme(number, name.removesuffix("."))


def _joined(lines: list[str], code: str) -> str:
    """The lines of one kind. A name runs on until its full stop, and breaks after a hyphen or at a space."""
    parts = [line[5:] for line in lines if line.startswith(code)]
    return "".join(part + {"-": "", ".": "\n"}.get(part[-1:], " ") for part in parts)


def _release(pattern: str, source: Source) -> str | None:
    found = re.search(pattern, source.head[:3000])
    return found[1] if found else source.release
