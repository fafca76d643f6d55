"""Local alignment of a sequence to a profile, in a band of 32 diagonals that follows a chain of anchors.

A profile holds one row of int8 scores per residue code, each as long as the profile is wide. A diagonal is a
column minus a sequence position. An alignment is its ungapped blocks, as rows of (position, column, length).
"""

from typing import NamedTuple

import numpy as np

from rmotif.motifs.alphabet import BLOSUM62, SCORED
from rmotif.motifs.compiled import frozen, kernel, kernel_for
from rmotif.motifs.lanes import LANES, filled, larger, largest, load, minus, only_between, plus, shifted, store

GAP_OPEN = 11  # A gap of n residues costs GAP_OPEN + n half bits.
MARGIN = 2 * LANES  # Spare scores before the first profile and after the last, which the band may read.

ANCHOR = np.dtype([(name, np.int32) for name in ("position", "diagonal", "score", "earlier", "total", "before")])

_STRETCH = 16  # Rows between moves of the band.
_REBASE_ABOVE = 30_000  # Long alignments would overflow 16 bits, so their scores are lowered now and then.
_REBASE_BY = 15_000
_CHAIN_REACH = 24
_GIVE_UP = 40
_WORTH_FOLLOWING = 30


class Band(NamedTuple):
    """Working memory for aligning sequences up to some length."""

    cells: np.ndarray
    first_column: np.ndarray  # Per row, the column of lane 0.
    lowered: np.ndarray  # Per row, what must be added to its cells.
    spare: np.ndarray
    guide: np.ndarray  # The anchors to follow, as rows of (position, diagonal).


def band_for(longest: int) -> Band:
    rows = longest + 1
    return Band(
        np.empty(rows * LANES, np.int16),
        np.empty(rows, np.int64),
        np.empty(rows, np.int64),
        np.zeros(3 * LANES, np.int16),
        np.empty((rows, 2), np.int64),
    )


def profile_for(longest: int) -> np.ndarray:
    return np.zeros(SCORED * longest + 2 * MARGIN, np.int8)


@kernel
def sequence_profile(sequence: np.ndarray, profile: np.ndarray, base: int) -> None:
    for residue in range(SCORED):
        row, scores = profile[base + residue * len(sequence) :], BLOSUM62[residue]
        for column in range(len(sequence)):
            row[column] = scores[sequence[column]]


@kernel
def chain(anchors: np.ndarray, latest: int) -> int:
    """Find the best collinear chain among the anchors linked by `earlier` from `latest`. Returns its first anchor.

    Each anchor gets the `total` of the best chain that starts at it, and in `before` is linked the other way.
    """
    best, following, current = latest, -1, latest
    while current >= 0:
        anchor = anchors[current]
        anchor.before = following
        anchor.total = anchor.score
        other, reach = following, _CHAIN_REACH
        while other >= 0 and reach:
            anchor.total = max(anchor.total, _joined(anchors, current, other))
            other, reach = anchors[other].before, reach - 1
        if anchor.total >= anchors[best].total:
            best = current
        following, current = current, anchor.earlier
    return best


@kernel
def _joined(anchors: np.ndarray, first: int, second: int) -> int:
    step = anchors[second].position - anchors[first].position
    shift = anchors[second].diagonal - anchors[first].diagonal
    if step <= 0 or step + shift <= 0:
        return 0
    return anchors[first].score + anchors[second].total - (abs(shift) + 6 if shift else 0) // 2


@kernel
def follow(anchors: np.ndarray, first: int, guide: np.ndarray) -> int:
    """Write out the chain that starts at `first`. Returns its length."""
    count, current = 0, first
    while True:
        anchor = anchors[current]
        guide[count, 0], guide[count, 1] = anchor.position, anchor.diagonal
        count += 1
        if anchor.total == anchor.score:
            return count
        other = anchor.before
        while _joined(anchors, current, other) != anchor.total:
            other = anchors[other].before
        current = other


@kernel
def _centre(guide: np.ndarray, count: int, passed: int, position: int) -> int:
    """The diagonal to centre on, after `passed` anchors."""
    if passed == 0 or passed == count:
        return guide[max(passed - 1, 0), 1]
    start, shift = guide[passed - 1, 1], guide[passed, 1] - guide[passed - 1, 1]
    if abs(shift) < LANES - 8:
        return start + shift // 2
    return start + shift * (position - guide[passed - 1, 0]) // (guide[passed, 0] - guide[passed - 1, 0])


@kernel
def _drift(row: np.ndarray) -> int:
    """How far the row's best lane is from the middle, if it is good enough to follow."""
    top, lane = largest(load(row, 0)), 0
    if top < _WORTH_FOLLOWING:
        return 0
    while row[lane] != top:
        lane += 1
    return lane - LANES // 2


@kernel
def _cell(band: Band, first_row: int, row: int, column: int) -> int:
    if row < first_row or column < 0:
        return 0
    lane = column - band.first_column[np.uint64(row)]
    return band.cells[np.uint64(row * LANES + lane)] + band.lowered[np.uint64(row)] if 0 <= lane < LANES else 0


@kernel
def _trace(
    sequence: np.ndarray,
    profile: np.ndarray,
    base: int,
    width: int,
    band: Band,
    first_row: int,
    row: int,
    column: int,
    blocks: np.ndarray,
) -> int:
    """Walk back from the best cell, telling each move from the scores alone."""
    count = length = 0
    score = _cell(band, first_row, row, column)
    while True:
        before = _cell(band, first_row, row - 1, column - 1)
        if score > 0 and before + profile[np.uint64(base + sequence[np.uint64(row)] * width + column)] == score:
            score, row, column, length = before, row - 1, column - 1, length + 1
            continue
        if length:
            blocks[count, 0], blocks[count, 1], blocks[count, 2] = row + 1, column + 1, length
            count, length = count + 1, 0
        if score <= 0:
            break
        for gap in range(1, max(LANES, row - first_row + 1)):
            if _cell(band, first_row, row, column - gap) >= score + GAP_OPEN + gap:
                column -= gap
                break
            if _cell(band, first_row, row - gap, column) >= score + GAP_OPEN + gap:
                row -= gap
                break
        else:
            break
        score = _cell(band, first_row, row, column)
    for front in range(count // 2):
        for field in range(3):
            back = count - 1 - front
            blocks[front, field], blocks[back, field] = blocks[back, field], blocks[front, field]
    return count


@kernel_for(frozen(np.empty(0, np.uint8)), frozen(profile_for(0)), 0, 0, band_for(0), 0, np.empty((1, 3), np.int32))
def align(
    sequence: np.ndarray, profile: np.ndarray, base: int, width: int, band: Band, anchors: int, blocks: np.ndarray
) -> tuple[int, int]:
    """Align along the first `anchors` rows of band.guide. Returns the score and how many blocks were written."""
    cells, spare, guide = band.cells, band.spare, band.guide
    first_row = max(0, -guide[0, 1] - LANES // 2)
    end_row = len(sequence)
    scores, inserting, skipping = filled(0), filled(0), filled(0)
    diagonal = guide[0, 1] - LANES // 2
    best = best_stretch = lowered = passed = 0
    for stretch in range(first_row, end_row, _STRETCH):
        while passed < anchors and guide[passed, 0] < stretch + _STRETCH // 2:
            passed += 1
        wanted = _centre(guide, anchors, passed, stretch + _STRETCH // 2) - LANES // 2
        if passed == anchors and stretch > first_row:
            wanted = diagonal + _drift(cells[(stretch - 1) * LANES :])
        move = min(max(wanted - diagonal, -LANES), LANES)
        if move:
            diagonal += move
            store(spare, LANES, skipping)
            skipping = load(spare, LANES + move)
            store(spare, LANES, scores)
            scores = load(spare, LANES + move)
            store(spare, LANES, inserting)
            inserting = load(spare, LANES + move)
        if stretch + diagonal >= width:
            break
        highest = filled(0)
        for row in range(stretch, min(stretch + _STRETCH, end_row)):
            column = row + diagonal
            inserting = minus(shifted(larger(inserting, minus(scores, GAP_OPEN)), -1), 1)
            gains = load(profile, base + sequence[row] * width + min(max(column, -LANES), width))
            matched, resumed = plus(scores, gains), plus(skipping, gains)
            if column < 0 or column + LANES > width:
                first, end = min(max(-column, 0), LANES), max(min(width - column, LANES), 0)
                matched, resumed = only_between(matched, first, end), only_between(resumed, first, end)
            unbroken = larger(matched, inserting)
            scores = larger(unbroken, resumed)
            highest = larger(highest, scores)
            # The best way to skip columns into each lane, by doubling. It is slow, so the next row must not wait
            # for all of it: two gaps need two matched residues between them.
            skipping = minus(shifted(unbroken, 1), GAP_OPEN + 1)
            skipping = larger(skipping, minus(shifted(skipping, 1), 1))
            skipping = larger(skipping, minus(shifted(skipping, 2), 2))
            skipping = larger(skipping, minus(shifted(skipping, 4), 4))
            skipping = larger(skipping, minus(shifted(skipping, 8), 8))
            skipping = larger(skipping, minus(shifted(skipping, 16), 16))
            store(cells, row * LANES, larger(scores, skipping))
            band.first_column[row], band.lowered[row] = column, lowered
        top = largest(highest)
        if top + lowered > best:
            best, best_stretch = top + lowered, stretch
        elif passed == anchors and top + lowered < best - _GIVE_UP:
            break
        if top > _REBASE_ABOVE:
            scores, inserting = minus(scores, _REBASE_BY), minus(inserting, _REBASE_BY)
            skipping = minus(skipping, _REBASE_BY)
            lowered += _REBASE_BY
    if best == 0:
        return 0, 0
    row, lane = best_stretch, 0
    while largest(load(cells, row * LANES)) + band.lowered[row] != best:
        row += 1
    while cells[row * LANES + lane] + band.lowered[row] != best:
        lane += 1
    return best, _trace(sequence, profile, base, width, band, first_row, row, band.first_column[row] + lane, blocks)
