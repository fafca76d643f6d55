"""InterPro's entry.list and ParentChildTreeFile.txt."""

import re
from collections.abc import Iterator

from rmotif.readers.source import Source

_ENTRY = re.compile(r"\s*(IPR\d{6}) *\t *(\w[\w -]*?) *\t(.*)")
_NODE = re.compile(r"((?:--)*)(IPR\d{6})::")


def read_entries(source: Source) -> Iterator[tuple[str, str, str | None]]:
    """Accession, type and name."""
    started = False
    for number, line in source.lines():
        if found := _ENTRY.match(line):
            started = True
            yield found[1], found[2], found[3].strip() or None
        elif started and line.strip():
            raise source.error("expected an accession, a type and a name. Download entry.list again.", number)


def read_tree(source: Source) -> Iterator[tuple[str, str]]:
    """Child and parent. Each level of the tree is indented by two more dashes."""
    path: list[str] = []
    for number, line in source.lines():
        if not line.strip() or line.startswith("#"):
            continue
        found = _NODE.match(line.strip())
        if not found or (depth := len(found[1]) // 2) > len(path):
            raise source.error("this line does not continue the tree. Download the file again.", number)
        path[depth:] = [found[2]]
        if depth:
            yield path[-1], path[-2]
