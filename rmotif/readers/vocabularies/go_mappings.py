"""The Gene Ontology's interpro2go and ec2go, as pairs of an id and a GO term."""

import re
from collections.abc import Iterator

from rmotif import ec
from rmotif.readers.source import Source

_MAPPING = re.compile(r"(?:InterPro|EC):(\S+) .*; *(GO:\d{7})")
_DATE = re.compile(r"^!.*?(\d{4}[/-]\d\d[/-]\d\d)", re.MULTILINE)


def read_interpro(source: Source) -> Iterator[tuple[str, str]]:
    return _pairs(source)


def read_ec(source: Source) -> Iterator[tuple[str, str]]:
    for number, term in _pairs(source):
        try:
            yield ec.normalise(number), term
        except ec.BadEc:
            source.left_out["mappings of malformed EC numbers"] += 1


def _pairs(source: Source) -> Iterator[tuple[str, str]]:
    if date := _DATE.search(source.head):
        source.release = date[1].replace("/", "-")
    for number, line in source.lines():
        if found := _MAPPING.fullmatch(line := line.strip()):
            yield found[1], found[2]
        elif line and not line.startswith(("!", "#")):
            raise source.error("expected `id > GO:name ; GO:0000000`. Download the file again.", number)
