"""What a hit shows beyond its score: what a member would score there, and the family's nearest member."""

from typing import NamedTuple

import numpy as np

from rmotif.motifs.alphabet import PAIR_SCORES, Sequences
from rmotif.motifs.banded import GAP_OPEN
from rmotif.motifs.compiled import kernel, prefetch
from rmotif.motifs.hits import Hits
from rmotif.motifs.lanes import BYTES_AT_ONCE, count_equal
from rmotif.motifs.library import Library

_SAMPLED_MEMBERS = 6  # Members compared in a family that trails or is remote; otherwise all are.
_UNALIGNED = 31
_HOPELESS = 24  # A member that falls this many matches behind the nearest so far is not compared further.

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


class Layout(NamedTuple):
    """A hit laid out by column: the query's position there or -1, and its residue."""

    position: np.ndarray
    residue: np.ndarray


def layout_for(hits: np.ndarray) -> Layout:
    width = int(hits["end_column"].max(initial=0)) + BYTES_AT_ONCE
    return Layout(np.empty(width, np.int32), np.empty(width, np.uint8))


def measure(library: Library, queries: Sequences, found: Hits) -> np.ndarray:
    measures = np.zeros(len(found.hits), MEASURES)
    _measure(library, queries, found, layout_for(found.hits), measures)
    return measures


@kernel
def lay_out(sequence: np.ndarray, blocks: np.ndarray, layout: Layout) -> None:
    end = blocks[0, 1]
    for block in blocks:
        layout.position[end : block[1]] = -1
        layout.residue[end : block[1]] = _UNALIGNED
        positions, residues, source = layout.position[block[1] :], layout.residue[block[1] :], sequence[block[0] :]
        for step in range(block[2]):
            positions[step], residues[step] = block[0] + step, source[step]
        end = block[1] + block[2]


@kernel
def _measure(library: Library, queries: Sequences, found: Hits, layout: Layout, measures: np.ndarray) -> None:
    first_column, columns = library.alignments.first_column, library.columns
    for index in range(len(found.hits)):
        hit, result = found.hits[index], measures[index]
        if index + 1 < len(found.hits):
            _prefetch_family(library, np.int64(found.hits[index + 1].family))
        family, first, end = np.int64(hit.family), np.int64(hit.first_column), np.int64(hit.end_column)
        sequence = queries.residues[queries.offsets[hit.query] : queries.offsets[hit.query + 1]]
        offset, width = first_column[family], first_column[family + 1] - first_column[family]
        blocks = found.blocks[hit.first_block : hit.end_block]
        lay_out(sequence, blocks, layout)
        for block in blocks:
            result.aligned += block[2]
            result.expected += _total(columns.expected[offset + block[1] : offset + block[1] + block[2]])
        result.expected //= 4

        thorough = _leads(found.hits, index) and 10 * hit.score > 3 * result.expected
        rows = library.alignments.cells[library.alignments.first_cell[family] + first :]
        first_member = library.alignments.first_member[family]
        size = library.alignments.first_member[family + 1] - first_member
        step = 1 if thorough else -(-size // _SAMPLED_MEMBERS)
        member, result.identical = _nearest(layout.residue[first:end], rows, width, size, step)
        result.member = first_member + member
        result.pair_score = _pair_score(sequence, rows[member * width :], first, blocks)


@kernel
def _prefetch_family(library: Library, family: int) -> None:
    first, end = library.alignments.first_column[family], library.alignments.first_column[family + 1]
    for column in range(0, min(end - first, 512), 64):
        prefetch(library.columns.expected, first + column)
        prefetch(library.alignments.cells, library.alignments.first_cell[family] + column)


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
        prefetch(rows, (member + 8 * step) * width)
        identical, pace = 0, most / length
        for start in range(0, length, BYTES_AT_ONCE):
            identical += count_equal(residues, start, rows, member * width + start, length - start)
            if identical + _HOPELESS < pace * min(start + BYTES_AT_ONCE, length):
                break
        if identical > most:
            nearest, most = member, identical
    return nearest, most


@kernel
def _pair_score(sequence: np.ndarray, row: np.ndarray, first_column: int, blocks: np.ndarray) -> int:
    score = 0
    for index in range(len(blocks)):
        position, column, length = blocks[index, 0], blocks[index, 1], blocks[index, 2]
        left, right = sequence[position:], row[column - first_column :]
        for step in range(length):
            score += PAIR_SCORES[np.uint32(left[step] << 5 | right[step])]
        if index:
            # Gaps cost half, since the member may well share them.
            score -= (
                GAP_OPEN + position + column - blocks[index - 1, 0] - blocks[index - 1, 1] - 2 * blocks[index - 1, 2]
            ) // 2
    return score
