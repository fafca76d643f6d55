"""The records of a large XML or JSON document as columns, of which only the values that a reader asks for are made."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar
from xml.etree import ElementTree

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.kernels.arrays import frozen
from rmotif.readers import scanning
from rmotif.readers.columns import NO_TEXT, Items, parsed, slices
from rmotif.readers.slabs import parse_slabs
from rmotif.readers.source import Source, newlines

R = TypeVar("R")


class _Syntax(NamedTuple):
    name: str
    scan: Callable[..., tuple[int, int, int, int]]
    escapes: bytes
    unescape: Callable[[str], str]


def _xml_text(text: str) -> str:
    try:
        return "".join(ElementTree.fromstring(f"<_>{text}</_>").itertext())
    except ElementTree.ParseError:
        raise ValueError(f"{text[:40]!r} is malformed XML") from None


def _json_text(text: str) -> str:
    return str(json.loads(f'"{text}"').encode(), "utf-8")  # Encoding refuses half a surrogate pair.


_XML = _Syntax("XML", scanning.scan_xml, b"&<", _xml_text)
_JSON = _Syntax("JSON", scanning.scan_json, b"\\", _json_text)


class _Paths:
    """Numbers the paths that are asked for, each after its parent."""

    def __init__(self, record: list[str]) -> None:
        self._record = record
        self._children: dict[tuple[int, str], int] = {}

    def number(self, path: str) -> int:
        number = 0
        for name in filter(None, [*self._record, *path.split("/")]):
            number = self._children.setdefault((number, name), len(self._children) + 1)
        return number

    def tree(self) -> np.ndarray:
        tree = np.zeros((len(self._children) + 1, 4), np.int64)
        edges = sorted(self._children.items())
        for row, ((_, name), child) in enumerate(edges):
            tree[row, scanning.NAME] = scanning.ANY_NAME if name == "*" else scanning.hashed(name)
            tree[row, scanning.CHILD] = child
        bounds = np.searchsorted([parent for (parent, _), _ in edges], np.arange(len(tree) + 1))
        tree[:, scanning.FIRST], tree[:, scanning.END] = bounds[:-1], bounds[1:]
        return tree


class Records:
    """Some records of a document.

    A path such as `gene/name/@type` starts at the record. `*` is any name, where no other path gives one.
    """

    def __init__(self, syntax: _Syntax, paths: _Paths, text: bytes, nodes: np.ndarray, line: int, earlier: int) -> None:
        self._syntax, self._paths, self._earlier = syntax, paths, earlier
        self._data, self._nodes = np.frombuffer(text, np.uint8), np.ascontiguousarray(nodes.T)
        self.lines = self._nodes[scanning.LINE, self._at("")].astype(np.int64) + line
        self.count = len(self.lines)
        self.left_out: Counter[str] = Counter()

    def rows(self, path: str, within: str = "") -> np.ndarray:
        """For each node at the path, the number of the record, or of the node at `within`, that holds it."""
        return np.searchsorted(self._at(within), self._at(f"{within}/{path}"), "right") - 1

    def all(self, path: str, within: str = "") -> Items:
        found = self._at(f"{within}/{path}")
        texts = slices(self._data, self._nodes[scanning.START, found], self._nodes[scanning.STOP, found])
        return Items(Items(texts, self.rows(f"{within}/{path}")).apply(self._unescaped).values, self.rows(path, within))

    def first(self, path: str, within: str = "") -> pa.Array:
        """A value or null for each record, or for each node at `within`."""
        return self.all(path, within).first(len(self._at(within)))

    def where(self, path: str, value: str, key: str, wanted: str) -> Items:
        """The `value` of those nodes at the path whose `key` is the one wanted."""
        found = Items(self.first(value, path), self.rows(path))
        return found.where(pc.and_(pc.equal(self.first(key, path), wanted), found.values.is_valid()))

    def place(self, row: int) -> tuple[str, int]:
        return f"record number {self._earlier + row + 1:,}", int(self.lines[row])

    def _at(self, path: str) -> np.ndarray:
        return np.flatnonzero(self._nodes[scanning.PATH] == self._paths.number(path))

    def _unescaped(self, texts: pa.Array) -> pa.Array:
        data = (texts.buffers()[2] or pa.py_buffer(b"")).to_pybytes()
        if not any(escape in data for escape in self._syntax.escapes):
            return texts
        is_escaped = pc.match_substring_regex(texts, f"[{re.escape(self._syntax.escapes.decode())}]")
        return pc.if_else(
            is_escaped, parsed(self._syntax.unescape, pa.string(), pc.if_else(is_escaped, texts, NO_TEXT)), texts
        )


def read_xml(source: Source, record: str, parse: Callable[[Records], R]) -> Iterator[R]:
    """`parse` of the elements with this name, a slab at a time."""
    return _read(source, _XML, _Paths([record]), parse)


def read_json(source: Source, parse: Callable[[Records], R]) -> Iterator[R]:
    """`parse` of the items of `{"results": [...]}`, of an id mapping or of a list, or of bare records."""
    opening = re.split(r'"(?:primaryAccession|md5)"', source.head, maxsplit=1)[0]
    return _read(
        source, _JSON, _Paths([key for key in ("results", "to") if re.search(rf'"{key}"\s*:', opening)]), parse
    )


def _read(source: Source, syntax: _Syntax, paths: _Paths, parse: Callable[[Records], R]) -> Iterator[R]:
    # A first pass over no records shows which paths the reader asks for, so it must ask for the same every time.
    parse(Records(syntax, paths, b"", np.empty((0, 4), np.int32), 1, 0))
    return parse_slabs(source, parse, _slabs(source, syntax, paths))


def _slabs(source: Source, syntax: _Syntax, paths: _Paths) -> Iterator[Records]:
    def malformed(line: int) -> Exception:
        problem = f"the {syntax.name} is malformed or truncated after {earlier:,} records."
        return source.error(f"{problem} If the file is cut short, download or copy it again.", line)

    tree, record, stack = paths.tree(), paths.number(""), np.zeros((scanning.MOST_DEPTH + 2, 3), np.int64)
    rest, line, earlier, nodes = b"", 1, 0, np.empty((0, 4), np.int32)
    for more in source.utf8():
        text = rest + more
        if len(nodes) <= len(text) // 2:  # A node takes two bytes or more. Only the room that is used costs memory.
            nodes = np.empty((len(text) * 2 // 3 + 2, 4), np.int32)
        size, lines, count, fault = syntax.scan(frozen(np.frombuffer(text, np.uint8)), tree, record, stack, nodes)
        if (records := Records(syntax, paths, text, nodes[:count].copy(), line, earlier)).count:
            yield records
        earlier += records.count
        if fault >= 0:
            raise malformed(line + fault)
        rest, line = text[size:], line + lines
        source.record_waits(len(rest), line)
    if rest.strip() or stack[-1, 0]:
        raise malformed(line + newlines(rest.rstrip()))
