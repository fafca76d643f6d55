"""What a hit shows beyond its score: what a member would score there, and the family's nearest member."""

import numpy as np

from rmotif.kernels.compiler import kernel
from rmotif.kernels.vectors import BYTES_AT_ONCE, count_equal, prefetch
from rmotif.search.alphabet import PAIR_SCORES, Sequences
from rmotif.search.banded import GAP_OPEN
from rmotif.search.hits import Hits, prefetch_query
from rmotif.search.scan import Targets

_SAMPLED_MEMBERS = 6  # Members compared in a family that trails, or scores too little for all to be.
_MIN_FOR_ALL_MEMBERS = 100
_UNALIGNED = 31
_LONGEST_GAP = 45  # A longer one, as between linked HSPs, costs no more.
_HOPELESS = 24  # A member that falls this many matches behind the nearest so far is not compared further.
_MEMBERS_AHEAD, _FETCHED = 4, 448  # How early a member is fetched, and how many of its columns.
_MOST_CELLS_FETCHED = 2048  # Of the next family, while this one is measured.

MEASURES = np.dtype(
    [
        (name, np.int32)
        for name in (
            "aligned",
            "expected",  # What a member scores over the aligned columns, in half bits.
            "member",  # The nearest member's row in family_members.
            "identical",
            "pair_score",  # BLOSUM62 score against that member.
        )
    ]
)


def measure(targets: Targets, queries: Sequences, found: Hits) -> np.ndarray:
    measures = np.zeros(len(found.hits), MEASURES)
    residues = np.empty(found.hits["end_column"].max(initial=0) + BYTES_AT_ONCE, np.uint8)
    _measure(targets, queries, found, found.by_family(), residues, measures)
    return measures


@kernel
def _lay_out_residues(sequence: np.ndarray, segments: np.ndarray, residues: np.ndarray) -> None:
    end = segments[0, 1]
    for segment in segments:
        residues[end : segment[1]] = _UNALIGNED
        target, source = residues[segment[1] :], sequence[segment[0] :]
        for step in range(segment[2]):
            target[step] = source[step]
        end = segment[1] + segment[2]


@kernel
def _measure(
    targets: Targets, queries: Sequences, found: Hits, order: np.ndarray, residues: np.ndarray, measures: np.ndarray
) -> None:
    first_column, columns = targets.alignments.first_column, targets.columns
    for turn, index in enumerate(order):
        hit, result = found.hits[index], measures[index]
        coming = found.hits[order[min(turn + 1, len(order) - 1)]]
        prefetch_query(queries, found, coming)
        _prefetch_family(targets, np.int64(coming.family))
        family, first, end = np.int64(hit.family), np.int64(hit.first_column), np.int64(hit.end_column)
        sequence = queries.residues[queries.offsets[hit.query] : queries.offsets[hit.query + 1]]
        offset, width = first_column[family], first_column[family + 1] - first_column[family]
        segments = found.segments[hit.first_segment : hit.end_segment]
        _lay_out_residues(sequence, segments, residues)
        for segment in segments:
            result.aligned += segment[2]
            result.expected += _total(columns.expected[offset + segment[1] : offset + segment[1] + segment[2]])
        result.expected //= 4

        thorough = _leads(found.hits, index) and hit.score >= _MIN_FOR_ALL_MEMBERS
        rows = targets.alignments.cells[targets.alignments.first_cell[family] + first :]
        first_member = targets.alignments.first_member[family]
        size = targets.alignments.first_member[family + 1] - first_member
        step = 1 if thorough else -(-size // _SAMPLED_MEMBERS)
        member, result.identical = _nearest(residues[first:end], rows, width, size, step)
        result.member = first_member + member
        result.pair_score = _pair_score(sequence, rows[member * width :], first, segments)


@kernel
def _prefetch_family(targets: Targets, family: int) -> None:
    first, end = targets.alignments.first_column[family], targets.alignments.first_column[family + 1]
    for column in range(0, min(end - first, _FETCHED), BYTES_AT_ONCE):
        prefetch(targets.columns.expected, first + column)
    first_cell, end_cell = targets.alignments.first_cell[family], targets.alignments.first_cell[family + 1]
    cells = min(end_cell - first_cell, _MEMBERS_AHEAD * (end - first), _MOST_CELLS_FETCHED)
    for cell in range(first_cell, first_cell + cells, BYTES_AT_ONCE):
        prefetch(targets.alignments.cells, cell)


@kernel
def _total(values: np.ndarray) -> int:
    total = np.int32(0)
    for index in range(len(values)):
        total = np.int32(total + values[index])
    return np.int64(total)  # type: ignore[return-value]


@kernel
def _leads(hits: np.ndarray, index: int) -> bool:
    """Whether no hit on the same part of the query is clearly better."""
    hit = hits[index]
    for earlier in range(index - 1, -1, -1):
        other = hits[earlier]
        if other.query != hit.query:
            break
        if (
            3 * other.score > 4 * hit.score
            and 2 * (min(hit.end, other.end) - max(hit.start, other.start)) > hit.end - hit.start
        ):
            return False
    return True


@kernel
def _nearest(residues: np.ndarray, rows: np.ndarray, width: int, size: int, step: int) -> tuple[int, int]:
    nearest, most, length = 0, -1, len(residues)
    for member in range(0, size, step):
        for start in range(0, min(length, _FETCHED), BYTES_AT_ONCE):
            prefetch(rows, min(member + _MEMBERS_AHEAD * step, size - 1) * width + start)
        identical, pace = 0, most / length
        for start in range(0, length, BYTES_AT_ONCE):
            identical += count_equal(residues, start, rows, member * width + start, length - start)
            if identical + _HOPELESS < pace * min(start + BYTES_AT_ONCE, length):
                break
        if identical > most:
            nearest, most = member, identical
    return nearest, most


@kernel
def _pair_score(sequence: np.ndarray, row: np.ndarray, first_column: int, segments: np.ndarray) -> int:
    score = 0
    for index in range(len(segments)):
        position, column, length = segments[index, 0], segments[index, 1], segments[index, 2]
        left, right = sequence[position:], row[column - first_column :]
        for step in range(length):
            score += PAIR_SCORES[np.uint32(left[step] << 5 | right[step])]
        if index:
            # Gaps cost half, since the member may well share them.
            gap = position + column - segments[index - 1, 0] - segments[index - 1, 1] - 2 * segments[index - 1, 2]
            score -= (GAP_OPEN + min(gap, _LONGEST_GAP)) // 2
    return score
