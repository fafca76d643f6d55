"""The Gene Ontology's interpro2go and ec2go, which map ids to GO terms."""

import re
from collections.abc import Iterator

from rmotif import ec
from rmotif.readers.source import Source

_MAPPING = re.compile(r"(?:InterPro|EC):(\S+) .*?> *GO:(.*?) *; *(GO:\d{7})")
_DATE = re.compile(r"^!.*?(\d{4}[/-]\d\d[/-]\d\d)", re.MULTILINE)


def read_interpro(source: Source) -> Iterator[tuple[str, str]]:
    return ((entry, term) for entry, _, term in _mappings(source))


def read_ec(source: Source) -> Iterator[tuple[str, str, str, bool]]:
    """`EC:2.1.1` marks a class's own term, and `EC:2.1.1.-` those of members that have no number yet."""
    for number, name, term in _mappings(source):
        try:
            yield ec.normalise(number), term, name, number.count(".") < 3
        except ec.BadEc:
            source.left_out["mappings of malformed EC numbers"] += 1


def _mappings(source: Source) -> Iterator[tuple[str, str, str]]:
    if date := _DATE.search(source.head):
        source.release = date[1].replace("/", "-")
    for number, line in source.lines():
        if found := _MAPPING.fullmatch(line := line.strip()):
            yield found[1], found[2], found[3]
        elif line and not line.startswith(("!", "#")):
            raise source.error("expected `id > GO:name ; GO:0000000`. Download the file again.", number)
