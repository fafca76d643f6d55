"""Local alignment of a sequence to a profile, in a band of 32 diagonals that follows a chain of anchors.

A profile holds one row of int8 scores per residue code, each as long as the profile is wide. An alignment is its
ungapped segments, as rows of (position, column, length).

The band's even places are one vector and its odd places another, so that a step sideways shifts only one of the two.
"""

from typing import Any, NamedTuple

import numpy as np

from rmotif.kernels.arrays import frozen
from rmotif.kernels.compiler import kernel, kernel_for
from rmotif.kernels.vectors import (
    LANES,
    TABLE_SIZE,
    counting,
    even_bytes,
    filled,
    lane_of,
    larger,
    largest,
    largest_below,
    load,
    minus,
    odd_bytes,
    only_between,
    plus,
    prefetch,
    shifted,
    store,
    translate,
)
from rmotif.search.alphabet import PAIR_SCORES, SCORED, UNKNOWN

GAP_OPEN = 11  # A gap of n residues costs GAP_OPEN + n half bits.
_DIAGONALS = 2 * LANES
MARGIN = 2 * _DIAGONALS  # Spare scores before the first profile and after the last, which the band may read.

_STRETCH = 16  # Rows between moves of the band.
_REBASE_ABOVE = 30_000  # Long alignments would overflow 16 bits, so their scores are lowered now and then.
_REBASE_BY = 15_000
_GIVE_UP = 40
_WORTH_FOLLOWING = 30
_ROWS_AHEAD = 48  # How early a row's scores are fetched.


class Band(NamedTuple):
    """Working memory for aligning sequences up to some length. Its rows count from the first that is aligned."""

    cells: np.ndarray
    first_diagonal: np.ndarray  # Per stretch, of place 0.
    lowered: np.ndarray  # Per stretch, what must be added to its cells.
    spare: np.ndarray
    guide: np.ndarray  # The anchors to follow, as rows of (position, diagonal).


def band_for(longest: int) -> Band:
    rows = longest + 1
    return Band(
        np.empty(rows * _DIAGONALS, np.int16),
        np.empty(rows // _STRETCH + 1, np.int64),
        np.empty(rows // _STRETCH + 1, np.int64),
        np.zeros(5 * LANES, np.int16),
        np.empty((rows, 2), np.int64),
    )


def profile_for(longest: int) -> np.ndarray:
    return np.zeros(SCORED * longest + 2 * MARGIN, np.int8)


@kernel
def translated(sequence: np.ndarray, table: np.ndarray, table_start: int, out: np.ndarray, out_start: int) -> None:
    """Write what a table of 32 bytes has for each residue."""
    if len(sequence) < TABLE_SIZE:
        for position in range(len(sequence)):
            out[out_start + position] = table[table_start + sequence[position]]
        return
    for start in range(0, len(sequence), TABLE_SIZE):
        position = min(start, len(sequence) - TABLE_SIZE)
        translate(table, table_start, sequence, position, out, out_start + position)


@kernel
def sequence_profile(sequence: np.ndarray, profile: np.ndarray, base: int) -> None:
    for residue in range(SCORED):
        translated(sequence, PAIR_SCORES, residue << 5, profile, base + residue * len(sequence))


@kernel
def _centre(guide: np.ndarray, count: int, passed: int, position: int) -> int:
    """The diagonal to centre on, after `passed` anchors."""
    if passed == 0 or passed == count:
        return guide[max(passed - 1, 0), 1]
    start, shift = guide[passed - 1, 1], guide[passed, 1] - guide[passed - 1, 1]
    if abs(shift) < _DIAGONALS - 8:
        return start + shift // 2
    return start + shift * (position - guide[passed - 1, 0]) // (guide[passed, 0] - guide[passed - 1, 0])


@kernel
def _best_in_row(cells: np.ndarray, row: int) -> tuple[int, int]:
    """The score, and its first place in the band."""
    even, odd = load(cells, row * _DIAGONALS), load(cells, row * _DIAGONALS + LANES)
    top = largest(larger(even, odd))
    return top, min(2 * lane_of(even, top), 2 * lane_of(odd, top) + 1)


@kernel
def _moved(spare: np.ndarray, even: Any, odd: Any, move: int) -> tuple[Any, Any]:
    """The band's scores once place `move` has become place 0."""
    store(spare, LANES, even)
    store(spare, 3 * LANES, odd)
    after = move + 1
    return (
        load(spare, LANES + (move & 1) * 2 * LANES + (move >> 1)),
        load(spare, LANES + (after & 1) * 2 * LANES + (after >> 1)),
    )


@kernel
def _prefetch_rows(sequence: np.ndarray, profile: np.ndarray, origin: int, width: int, first: int, end: int) -> None:
    """Both ends of the band in some rows. `origin` is where place 0 of row 0 has its score for residue 0."""
    for row in range(first, min(end, len(sequence))):
        scores = origin + sequence[np.uint64(row)] * width + row
        prefetch(profile, scores)
        prefetch(profile, scores + _DIAGONALS)


@kernel
def _slot(row: int, place: int) -> int:
    return row * _DIAGONALS + (place & 1) * LANES + (place >> 1)


@kernel
def _cell(band: Band, row: int, column: int) -> int:
    if row < 0 or column < 0:
        return 0
    stretch = np.uint64(row // _STRETCH)
    place = column - row - band.first_diagonal[stretch]
    return band.cells[np.uint64(_slot(row, place))] + band.lowered[stretch] if 0 <= place < _DIAGONALS else 0


@kernel
def _trace(
    sequence: np.ndarray, profile: np.ndarray, width: int, band: Band, row: int, column: int, segments: np.ndarray
) -> int:
    """Walk back from the best cell, telling each move from the scores alone."""
    count, segment_end = 0, row
    score = _cell(band, row, column)
    while True:
        if score > 0:
            # Within a stretch, a diagonal keeps its place in the band.
            stretch = row // _STRETCH
            slot, lowered = _slot(row, column - row - band.first_diagonal[stretch]), band.lowered[stretch]
            for _ in range(min(row % _STRETCH, column)):
                slot -= _DIAGONALS
                before = band.cells[np.uint64(slot)] + lowered
                if score <= 0 or before + profile[np.uint64(sequence[np.uint64(row)] * width + column)] != score:
                    break
                score, row, column = before, row - 1, column - 1
        before = _cell(band, row - 1, column - 1)
        if score > 0 and before + profile[np.uint64(sequence[np.uint64(row)] * width + column)] == score:
            score, row, column = before, row - 1, column - 1
            continue
        if row < segment_end:
            segments[count, 0], segments[count, 1], segments[count, 2] = row + 1, column + 1, segment_end - row
            count += 1
        if score <= 0:
            break
        for gap in range(1, max(_DIAGONALS, row + 1)):
            if _cell(band, row, column - gap) >= score + GAP_OPEN + gap:
                column -= gap
                break
            if _cell(band, row - gap, column) >= score + GAP_OPEN + gap:
                row -= gap
                break
        else:
            break
        score, segment_end = _cell(band, row, column), row
    for front in range(count // 2):
        for field in range(3):
            back = count - 1 - front
            segments[front, field], segments[back, field] = segments[back, field], segments[front, field]
    return count


@kernel_for(frozen(np.empty(0, np.uint8)), frozen(profile_for(0)), 0, 0, band_for(0), 0, np.empty((1, 3), np.int32))
def align(
    whole: np.ndarray, profile: np.ndarray, base: int, width: int, band: Band, anchors: int, segments: np.ndarray
) -> tuple[int, int]:
    """Align along the first `anchors` rows of band.guide. Returns the score and how many segments were written."""
    cells, spare, guide = band.cells, band.spare, band.guide
    skipped = max(0, -guide[0, 1] - LANES)
    sequence, diagonal = whole[skipped:], guide[0, 1] + skipped - LANES
    _prefetch_rows(sequence, profile, base + diagonal, width, 0, _ROWS_AHEAD)
    # Per place, the best alignment that ends in a pair, in inserted residues, and in skipped columns; and the best
    # that has two pairs or more since it last skipped columns.
    even = odd = even_inserting = odd_inserting = even_skipping = odd_skipping = filled(0)
    even_unbroken = odd_unbroken = filled(0)
    extend, gap, odd_places = filled(1), filled(GAP_OPEN + 1), plus(counting(), counting())
    even_places = plus(odd_places, filled(-1))
    gap_to_even, gap_to_odd = plus(odd_places, filled(GAP_OPEN - 1)), plus(odd_places, filled(GAP_OPEN))
    best = best_row = lowered = passed = 0
    for start in range(0, len(sequence), _STRETCH):
        middle = skipped + start + _STRETCH // 2
        while passed < anchors and guide[passed, 0] < middle:
            passed += 1
        move = _centre(guide, anchors, passed, middle) + skipped - LANES - diagonal
        if passed == anchors and start:
            top, place = _best_in_row(cells, start - 1)
            move = place - LANES if top >= _WORTH_FOLLOWING else 0
        if move:
            move = min(max(move, -_DIAGONALS), _DIAGONALS)
            diagonal += move
            even, odd = _moved(spare, even, odd, move)
            even_unbroken, odd_unbroken = _moved(spare, even_unbroken, odd_unbroken, move)
            even_inserting, odd_inserting = _moved(spare, even_inserting, odd_inserting, move)
            even_skipping, odd_skipping = _moved(spare, even_skipping, odd_skipping, move)
        if start + diagonal >= width:
            break
        band.first_diagonal[start // _STRETCH], band.lowered[start // _STRETCH] = diagonal, lowered
        _prefetch_rows(sequence, profile, base + diagonal, width, start + _ROWS_AHEAD, start + _ROWS_AHEAD + _STRETCH)
        highest = filled(0)
        for row in range(start, min(start + _STRETCH, len(sequence))):
            column = row + diagonal
            even_inserting, odd_inserting = (
                larger(minus(odd_inserting, extend), minus(odd_unbroken, gap)),
                shifted(larger(minus(even_inserting, extend), minus(even_unbroken, gap)), -1),
            )
            scores = base + sequence[np.uint64(row)] * width
            if 0 <= column <= width - _DIAGONALS:
                gains = load(profile, scores + column)
                even_gains, odd_gains = even_bytes(gains), odd_bytes(gains)
            else:
                gains = load(profile, scores + min(max(column, -_DIAGONALS), width))
                first, end = min(max(-column, 0), _DIAGONALS), max(min(width - column, _DIAGONALS), 0)
                even_gains = only_between(even_bytes(gains), first + 1 >> 1, end + 1 >> 1)
                odd_gains = only_between(odd_bytes(gains), first >> 1, end >> 1)
            even_settled = larger(plus(even_unbroken, even_gains), even_inserting)
            odd_settled = larger(plus(odd_unbroken, odd_gains), odd_inserting)
            even_unbroken = larger(plus(even, even_gains), even_inserting)
            odd_unbroken = larger(plus(odd, odd_gains), odd_inserting)
            even = larger(even_unbroken, plus(even_skipping, even_gains))
            odd = larger(odd_unbroken, plus(odd_skipping, odd_gains))
            highest = larger(highest, larger(even, odd))
            # The best way to skip columns into each place. It is slow, so the next rows must not wait for all of it:
            # two such gaps need three pairs between them.
            openings = largest_below(larger(plus(even_settled, even_places), plus(odd_settled, odd_places)))
            even_skipping = minus(openings, gap_to_even)
            odd_skipping = larger(minus(openings, gap_to_odd), minus(even_settled, gap))
            store(cells, row * _DIAGONALS, larger(even, even_skipping))
            store(cells, row * _DIAGONALS + LANES, larger(odd, odd_skipping))
        top = largest(highest)
        if top + lowered > best:
            best, best_row = top + lowered, start
        elif passed == anchors and top + lowered < best - _GIVE_UP:
            break
        if top > _REBASE_ABOVE:
            less = filled(_REBASE_BY)
            even, odd = minus(even, less), minus(odd, less)
            even_unbroken, odd_unbroken = minus(even_unbroken, less), minus(odd_unbroken, less)
            even_inserting, odd_inserting = minus(even_inserting, less), minus(odd_inserting, less)
            even_skipping, odd_skipping = minus(even_skipping, less), minus(odd_skipping, less)
            lowered += _REBASE_BY
    if best == 0:
        return 0, 0
    stretch = best_row // _STRETCH
    while _best_in_row(cells, best_row)[0] + band.lowered[stretch] != best:
        best_row += 1
    column = best_row + band.first_diagonal[stretch] + _best_in_row(cells, best_row)[1]
    count = _trace(sequence, profile[base:], width, band, best_row, column, segments)
    for segment in segments[:count]:
        segment[0] += skipped
    return best, count


@kernel
def count_matches(sequence: np.ndarray, target: np.ndarray, segments: np.ndarray) -> tuple[int, int]:
    """How many pairs of residues an alignment has, and how many of them are identical."""
    aligned = identical = 0
    for segment in segments:
        left, right = sequence[segment[0] :], target[segment[1] :]
        aligned += segment[2]
        for step in range(segment[2]):
            identical += (left[step] == right[step]) & (left[step] != UNKNOWN)
    return aligned, identical
