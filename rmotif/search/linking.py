"""Lengthens hits by the HSPs on either side that the band has lost: remote relatives have long gaps and few seeds."""

from typing import NamedTuple

import numpy as np

from rmotif.kernels.compiler import kernel
from rmotif.kernels.vectors import LANES, even_bytes, filled, larger, load, odd_bytes, plus, store
from rmotif.search.alphabet import Sequences
from rmotif.search.banded import Band, align, band_for
from rmotif.search.hits import Hits, overlap
from rmotif.search.profiles import profile_base
from rmotif.search.scan import Targets

# Scores are in half bits.
_REACHES = (192, 768)  # Residues and columns that are searched beyond a hit's end: the same domain, then the next.
_REACH = _REACHES[-1]
_MIN_SCORE = 66  # A weaker hit is mostly chance itself.
_MIN_ROOM = 24  # Residues and columns.
# Chance gives an HSP of about _PER_DOUBLING times the log2 of the box's area, less _BELOW. A link must beat that
# by _MARGIN, as one in a hundred does, and earns only what it has over it.
_PER_DOUBLING, _BELOW, _MARGIN = 2.6, 11, 15
_MIN_SCORE_FOR_DOMAINS = 100  # A weaker hit, or one that is not among the best two, is followed only nearby.
_TRIES = 2  # Diagonals of a box that are aligned.
_MIN_SCORE_SHARE = 0.3  # Of the best hit on the same residues, for a hit to be worth the work.
_MOST_RIVALS = 8
_DIAGONALS = 2 * LANES
_MOST_LINKS = 3  # On each side.
_MOST_SEGMENTS = 16  # Of one link.
_ROOM_PER_HIT = 2 * _MOST_LINKS * _MOST_SEGMENTS


class _Work(NamedTuple):
    best: np.ndarray  # Per diagonal, its best ungapped score. Of each 32, the even ones come first.
    segments: np.ndarray
    band: Band


def link(targets: Targets, queries: Sequences, found: Hits, chosen: np.ndarray) -> Hits:
    """The same hits, with those of the chosen queries, given as a mask, lengthened where they can be."""
    work = _Work(np.empty(2 * _REACH + _DIAGONALS, np.int16), np.empty((_REACH, 3), np.int32), band_for(_REACH))
    segments = np.empty((2 * len(found.segments) + _ROOM_PER_HIT * len(found.hits), 3), np.int32)
    segments[: len(found.segments)] = found.segments
    linked = Hits(found.hits.copy(), segments)
    used = _link_all(targets.alignments.first_column, targets.columns.profile, queries, found, chosen, work, linked)
    order = np.lexsort((-linked.hits["score"], linked.hits["query"]))
    return Hits(linked.hits.take(order), segments[:used].copy())


@kernel
def _link_all(
    first_column: np.ndarray,
    profile: np.ndarray,
    queries: Sequences,
    found: Hits,
    chosen: np.ndarray,
    work: _Work,
    linked: Hits,
) -> int:
    used = len(found.segments)
    for index in range(len(found.hits)):
        hit = linked.hits[index]
        rivals = _rivals_ahead(found.hits, index) if chosen[hit.query] and hit.score >= _MIN_SCORE else _MOST_RIVALS
        if rivals == _MOST_RIVALS:
            continue
        family = np.int64(hit.family)
        base, width = profile_base(first_column, family), first_column[family + 1] - first_column[family]
        sequence = queries.residues[queries.offsets[hit.query] : queries.offsets[hit.query + 1]]
        # The hit's segments are copied to the middle of some free room, and grow both ways from there.
        first = end = used + _ROOM_PER_HIT // 2
        for own in range(hit.first_segment, hit.end_segment):
            _copy(found.segments[own], linked.segments[end])
            end += 1
        for side in range(2):
            for _ in range(_MOST_LINKS):
                for reach in _REACHES:
                    if side:
                        box = (
                            hit.end,
                            min(hit.end + reach, len(sequence)),
                            hit.end_column,
                            min(hit.end_column + reach, width),
                        )
                    else:
                        box = max(hit.start - reach, 0), hit.start, max(hit.first_column - reach, 0), hit.first_column
                    score, count = _best_within(sequence, profile, base, width, box, work)
                    is_all = max(box[1] - box[0], box[3] - box[2]) < reach
                    if count or is_all or rivals > 1 or hit.score < _MIN_SCORE_FOR_DOMAINS:
                        break
                if not count:
                    break
                place = end if side else first - count
                for own in range(count):
                    _copy(work.segments[own], linked.segments[place + own])
                first, end = min(first, place), max(end, place + count)
                head, tail = linked.segments[first], linked.segments[end - 1]
                hit.start, hit.first_column, hit.end, hit.end_column = (
                    head[0],
                    head[1],
                    tail[0] + tail[2],
                    tail[1] + tail[2],
                )
                hit.score += score
        if hit.score > found.hits[index].score:
            for own in range(end - first):
                _copy(linked.segments[first + own], linked.segments[used + own])
            hit.first_segment, hit.end_segment = used, used + end - first
            used += end - first
    return used


@kernel
def _copy(source: np.ndarray, target: np.ndarray) -> None:
    target[0], target[1], target[2] = source[0], source[1], source[2]


@kernel
def _rivals_ahead(hits: np.ndarray, index: int) -> int:
    hit, rivals = hits[index], 0
    for earlier in range(index - 1, -1, -1):
        other = hits[earlier]
        if other.query != hit.query:
            break
        if 2 * overlap(hit.start, hit.end, other.start, other.end) > hit.end - hit.start:
            rivals += 1
            if rivals == _MOST_RIVALS or hit.score < _MIN_SCORE_SHARE * other.score:
                return _MOST_RIVALS
    return rivals


@kernel
def _best_within(
    sequence: np.ndarray, profile: np.ndarray, base: int, width: int, box: tuple[int, int, int, int], work: _Work
) -> tuple[int, int]:
    """Align a box of (start, end, first column, end column). Returns the score, and the count of work.segments."""
    start, end, first_column, end_column = box
    rows, columns = end - start, end_column - first_column
    if min(rows, columns) < _MIN_ROOM:
        return 0, 0
    # 32 diagonals at a time, for as long as the middle one is in the box.
    origin = base + first_column - rows
    for place in range(0, rows + columns, _DIAGONALS):
        even = odd = even_best = odd_best = zero = filled(0)
        for row in range(max(rows - place - LANES, 0), min(rows + columns - place - LANES, rows)):
            gains = load(profile, origin + sequence[np.uint64(start + row)] * width + place + row)
            even, odd = larger(plus(even, even_bytes(gains)), zero), larger(plus(odd, odd_bytes(gains)), zero)
            even_best, odd_best = larger(even_best, even), larger(odd_best, odd)
        store(work.best, place, even_best)
        store(work.best, place + LANES, odd_best)
    chance = int(_PER_DOUBLING * np.log2(rows * columns)) - _BELOW
    for _ in range(_TRIES):
        top = 0
        for slot in range(-(-(rows + columns) // _DIAGONALS) * _DIAGONALS):
            top = slot if work.best[slot] > work.best[top] else top
        if work.best[top] < chance:
            break
        place = top - top % _DIAGONALS
        diagonal = first_column - rows + place + 2 * (top % LANES) + top % _DIAGONALS // LANES
        # From the row in which that match ends, the band is free to follow the alignment.
        row, score = max(rows - place - LANES, 0), 0
        while score < work.best[top]:
            score = max(score + profile[base + sequence[start + row] * width + row + diagonal], 0)
            row += 1
        work.band.guide[0, 0], work.band.guide[0, 1], work.best[top] = row, diagonal, 0
        score, count = align(sequence[start:end], profile, base, width, work.band, 1, work.segments)
        if score >= chance + _MARGIN and count <= _MOST_SEGMENTS:
            score, count = _clip(work.segments[:count], score, box)
            if score >= chance + _MARGIN:
                return score - chance, count
    return 0, 0


@kernel
def _clip(segments: np.ndarray, score: int, box: tuple[int, int, int, int]) -> tuple[int, int]:
    """Keep what lies in the box, and its share of the score: the columns beyond are aligned already."""
    start, _, first_column, end_column = box
    kept = whole = inside = 0
    for segment in segments:
        first, last = max(segment[1], first_column), min(segment[1] + segment[2], end_column)
        whole, inside = whole + segment[2], inside + max(last - first, 0)
        if first < last:
            place = segments[kept]
            place[0], place[1], place[2] = start + segment[0] + first - segment[1], first, last - first
            kept += 1
    return score * inside // whole, kept
