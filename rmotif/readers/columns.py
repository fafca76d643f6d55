"""Parsing whole columns of text at once: a Python object for each value would cost more than all the rest."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

T = TypeVar("T")

NO_TEXT = pa.scalar(None, pa.string())


class Items(NamedTuple):
    """Values, each with the row that it belongs to. Rows ascend."""

    values: pa.Array
    rows: np.ndarray

    @classmethod
    def of(cls, lists: pa.Array) -> "Items":
        return cls(lists.flatten(), pc.list_parent_indices(lists).to_numpy())

    @classmethod
    def merged(cls, *parts: "Items") -> "Items":
        rows = np.concatenate([part.rows for part in parts])
        order = np.argsort(rows, kind="stable")
        return cls(pa.concat_arrays([part.values for part in parts]).take(order), rows[order])

    def where(self, wanted: pa.Array | np.ndarray) -> "Items":
        wanted = wanted if isinstance(wanted, np.ndarray) else mask(wanted)
        return self if wanted.all() else Items(self.values.filter(wanted), self.rows[wanted])

    def apply(self, change: Callable[..., pa.Array], *arguments: Any) -> "Items":
        """Values that become null are dropped."""
        try:
            values = change(self.values, *arguments)
        except BadValue as error:
            raise BadValue(str(error), int(self.rows[error.row])) from None
        return Items(values, self.rows).where(values.is_valid())

    def lists(self, count: int) -> pa.Array:
        return pa.ListArray.from_arrays(np.searchsorted(self.rows, np.arange(count + 1)).astype(np.int32), self.values)

    def first(self, count: int) -> pa.Array:
        """For each row, its first value or null."""
        bounds = np.searchsorted(self.rows, np.arange(count + 1))
        return self.values.take(pa.array(bounds[:-1], mask=bounds[:-1] == bounds[1:]))

    def joined(self, count: int, separator: str) -> pa.Array:
        return pc.binary_join(self.lists(count), separator)


class BadValue(ValueError):
    def __init__(self, problem: str, row: int) -> None:
        super().__init__(problem)
        self.row = row


def refuse(is_bad: pa.Array | np.ndarray, problem: str, values: pa.Array | None = None) -> None:
    """Raise BadValue for the first bad row. The problem's {} stands for its value."""
    is_bad = is_bad if isinstance(is_bad, np.ndarray) else mask(is_bad)
    if is_bad.any():
        row = int(np.argmax(is_bad))
        raise BadValue(problem if values is None else problem.format(repr(str(values[row].as_py())[:40])), row)


def mask(flags: pa.Array) -> np.ndarray:
    return (flags.fill_null(False) if flags.null_count else flags).to_numpy(zero_copy_only=False)


def slices(data: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> pa.Array:
    """The text between each start and its stop, which ascend."""
    sizes = stops - starts
    bounds = np.append(0, np.cumsum(sizes)).astype(np.int32)
    if bounds[-1] < len(data) // 32:  # Arrow's `take` would first make room for the gaps too.
        text = data.take(np.repeat(starts - bounds[:-1], sizes) + np.arange(bounds[-1]))
        return pa.StringArray.from_buffers(len(starts), pa.py_buffer(bounds), pa.py_buffer(text))
    offsets = np.zeros(2 * len(starts) + 1, np.int32)
    offsets[1::2], offsets[2::2] = starts, stops
    with_gaps = pa.StringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(data))
    return with_gaps.take(np.arange(1, len(offsets) - 1, 2))


def without(texts: pa.Array, characters: bytes) -> pa.Array:
    """The texts without these ASCII characters."""
    _, offset_buffer, buffer = texts.buffers()
    offsets = np.frombuffer(offset_buffer, np.int32, len(texts) + 1, 4 * texts.offset)
    data = np.frombuffer(buffer or b"", np.uint8)[: offsets[-1]]
    dropped = np.logical_or.reduce([data == character for character in characters])
    offsets = (offsets - np.searchsorted(np.flatnonzero(dropped), offsets)).astype(np.int32)
    return pa.StringArray.from_buffers(len(texts), pa.py_buffer(offsets), pa.py_buffer(data[~dropped]))


def captured(texts: pa.Array, pattern: str) -> pa.Array:
    """The pattern's one group, (?P<x>...), or null."""
    return pc.extract_regex(texts, pattern).flatten()[0]


def before(texts: pa.Array, separator: str) -> pa.Array:
    """Up to the first separator, or all."""
    return Items.of(pc.split_pattern(texts, separator, max_splits=1)).first(len(texts))


def between(texts: pa.Array, opening: str, closing: str) -> pa.Array:
    """From the first opening up to its closing, or null."""
    return after_each(texts, opening).apply(before, closing).first(len(texts))


def after_each(texts: pa.Array, opening: str) -> Items:
    """What follows each opening, up to the next."""
    parts = Items.of(pc.split_pattern(texts, opening))
    return parts.where(np.diff(parts.rows, prepend=-1) == 0)


def filled(texts: pa.Array) -> pa.Array:
    """Trimmed, and null if nothing is left."""
    texts = pc.utf8_trim_whitespace(texts)
    return pc.if_else(pc.equal(pc.binary_length(texts), 0), NO_TEXT, texts)


def whole_numbers(texts: pa.Array) -> pa.Array:
    if pc.all(pc.and_(pc.ascii_is_decimal(texts), pc.less(pc.binary_length(texts), 10)), min_count=0).as_py():
        return texts.cast(pa.int32())
    return pc.if_else(texts.is_valid(), parsed(_whole_number, pa.int32(), texts.fill_null("0")), None)


def _whole_number(text: str) -> int:
    """Also as a table that has been through a data frame has it: 3.0."""
    with suppress(ValueError):
        if (number := float(text)).is_integer() and 0 <= number < 1 << 31:
            return int(number)
    raise ValueError(f"{text[:40]!r} is not a whole number")


def each_distinct(parse: Callable[..., T], *columns: pa.Array) -> tuple[list[T], pa.Array]:
    """`parse` of each distinct combination of these texts, and which of those each row has. Null is empty."""
    joint = "\x1f"
    keys = pc.binary_join_element_wise(*columns, joint, null_handling="replace") if columns[1:] else columns[0]
    encoded = pc.dictionary_encode(keys.fill_null("") if keys.null_count else keys)
    values: list[T] = []
    try:
        if columns[1:]:
            values.extend(parse(*text.split(joint, len(columns) - 1)) for text in encoded.dictionary.to_pylist())
        else:
            values.extend(map(parse, encoded.dictionary.to_pylist()))
    except ValueError as error:
        raise BadValue(str(error), pc.index(encoded.indices, len(values)).as_py()) from None
    return values, encoded.indices


def parsed(parse: Callable[..., Any], kind: pa.DataType, *columns: pa.Array) -> pa.Array:
    """For values that repeat, such as EC numbers and ligands, so that each is parsed once and not once a row."""
    values, choices = each_distinct(parse, *columns)
    return pa.array(values, kind).take(choices)
