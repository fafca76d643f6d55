"""Kernels that pick a flat file's few wanted lines by their first letters, and put their text together."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir

from rmotif.kernels.arrays import frozen
from rmotif.kernels.compiler import instruction, kernel, types
from rmotif.kernels.vectors import BYTES_AT_ONCE, splat, vector_at

MARGIN = 5  # A line's code, and the blanks after it.
# What is noted of a wanted line. It runs from START to STOP, and the indented lines under it to END.
KIND, LINE, START, STOP, END, ENTRY = range(6)
FIRST, LAST, SEQUENCE = range(3)  # The kinds of the lines that open an entry, close it, and head its sequence.
_NEWLINE, _SPACE = b"\n "


class Openings(NamedTuple):
    """How the wanted lines open. A line's kind is its row here, and rows with one code are neighbours."""

    texts: np.ndarray  # Each ends at a zero, and so does the list.
    first_kinds: np.ndarray  # For each code of two letters, or -1.

    @classmethod
    def of(cls, openings: Iterable[str]) -> "Openings":
        texts = np.array([*openings, ""], "S32").view(np.uint8).reshape(-1, 32)
        first_kinds = np.full((256, 256), -1, np.int8)
        for kind in reversed(range(len(texts) - 1)):
            first_kinds[texts[kind, 0], texts[kind, 1]] = kind
        return cls(frozen(texts), frozen(first_kinds))


@instruction
def _before_newline(_: Any, text: Any, at: Any) -> Any:
    """How many of the next 64 bytes come before a newline. Reads all 64."""

    def generate(context: Any, builder: ir.IRBuilder, _: Any, arguments: Any) -> ir.Value:
        vector = ir.VectorType(ir.IntType(8), BYTES_AT_ONCE)
        found = vector_at(context, builder, vector, text, *arguments)
        equal = builder.icmp_unsigned("==", found, splat(builder, vector, vector.element(_NEWLINE)))
        return builder.cttz(builder.bitcast(equal, ir.IntType(BYTES_AT_ONCE)), ir.IntType(1)(0))

    return types.int64(text, types.int64), generate


@kernel
def _line_end(text: np.ndarray, at: int) -> int:
    while at + BYTES_AT_ONCE <= len(text):
        step = _before_newline(text, at)
        at += step
        if step < BYTES_AT_ONCE:
            return at
    while at < len(text) and text[at] != _NEWLINE:
        at += 1
    return at


@kernel
def _kind(text: np.ndarray, start: int, stop: int, openings: Openings) -> int:
    kind: Any = np.int64(openings.first_kinds[text[start], text[start + 1]])
    while kind >= 0 and openings.texts[kind, 0] == text[start] and openings.texts[kind, 1] == text[start + 1]:
        at = 2
        while openings.texts[kind, at] and start + at < stop and openings.texts[kind, at] == text[start + at]:
            at += 1
        if not openings.texts[kind, at]:
            return kind
        kind += 1
    return -1


@kernel
def _copy(text: np.ndarray, start: int, stop: int, into: np.ndarray, at: int) -> int:
    for step in range(stop - start):
        into[np.uint64(at + step)] = text[np.uint64(start + step)]
    return at + stop - start


@kernel
def sift(text: np.ndarray, openings: Openings, kept: np.ndarray, found: np.ndarray) -> tuple[int, int, int]:
    """Copy the wanted lines to `kept`, and note them. Stops at a line that is in no entry, or opens one too soon.

    Returns how many were noted, and the number and start of the line at which it stopped.
    """
    start = line = count = size = 0
    is_inside, continued = False, -1  # The first letter of the lines that continue the last one noted.
    while start < len(text):
        stop = _line_end(text, start)
        if text[start] == continued and (
            continued == _SPACE or (start + MARGIN < stop and text[start + MARGIN] == _SPACE)
        ):
            kept[size] = _NEWLINE
            found[count - 1, END] = size = _copy(text, start, stop, kept, size + 1)
        elif stop > start:
            kind, continued = _kind(text, start, stop, openings) if stop - start > 1 else -1, -1
            if is_inside and kind == FIRST:
                break
            if kind == FIRST or (is_inside and kind >= 0):
                found[count, KIND], found[count, LINE], found[count, START] = kind, line, size
                found[count, STOP] = found[count, END] = size = _copy(text, start, stop, kept, size)
                count, is_inside = count + 1, kind != LAST
                continued = _SPACE if kind == SEQUENCE else text[start] if openings.texts[kind, MARGIN] else -1
            elif not is_inside and kind != LAST:
                for at in range(start, stop):
                    if text[at] > _SPACE:
                        return count, line, start
        start, line = stop + 1, line + 1
    return count, line, start


@kernel
def gather(
    text: np.ndarray,
    starts: np.ndarray,
    stops: np.ndarray,
    rows: np.ndarray,
    ending: int,
    squeeze: bool,
    gathered: np.ndarray,
    bounds: np.ndarray,
) -> None:
    """Put each row's spans end to end: trimmed, or with no blanks at all, and each followed by the ending if any."""
    size = span = 0
    for row in range(len(bounds) - 1):
        while span < len(rows) and rows[span] == row:
            start, stop = np.int64(starts[span]), np.int64(stops[span])
            while start < stop and text[start] <= _SPACE:
                start += 1
            while start < stop and text[stop - 1] <= _SPACE:
                stop -= 1
            if squeeze:
                for at in range(start, stop):
                    gathered[np.uint64(size)] = byte = text[np.uint64(at)]
                    size += byte > _SPACE
            elif start < stop:
                size = _copy(text, start, stop, gathered, size)
            gathered[size] = ending
            size, span = size + (ending != 0), span + 1
        bounds[row + 1] = size
