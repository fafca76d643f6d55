"""How alike a protein and the nearest member of a family are, as users are told it."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from rmotif.kernels.compiler import kernel
from rmotif.search.alphabet import CODES, PAIR_SCORES, Sequences, text_of
from rmotif.search.banded import MARGIN, Band, align, band_for, count_matches, profile_for, sequence_profile
from rmotif.search.hits import Hits

_CLOSE = 3.5  # Half bits per residue: about 75% identity.
_SHORT_END = 4  # Too few residues to pay for a gap.
_LOWER_CASE, _GAP = ord("a"), ord("-")


class _Work(NamedTuple):
    member: np.ndarray
    residue_at: np.ndarray  # Per column, how many of the member's residues come before it.
    profile: np.ndarray
    segments: np.ndarray
    band: Band


def identity_and_coverage(queries: Sequences, found: Hits, members: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """Per hit, percent identity to a member given as its A3M row, and percent of the member aligned.

    The two are aligned anew with BLOSUM62, near the path that the family's alignment gives.
    """
    rows = text_of(members)
    longest_row, longest = int(np.diff(rows.offsets).max(initial=0)), int(np.diff(queries.offsets).max(initial=0))
    work = _Work(
        np.empty(longest_row, np.uint8),
        np.empty(longest_row, np.int32),
        profile_for(longest_row),
        np.empty((longest, 3), np.int32),
        band_for(longest),
    )
    percents = np.zeros((len(found.hits), 2))
    _compare(queries, found, rows, work, percents)
    return percents


@kernel
def _without_gaps(sequence: np.ndarray, member: np.ndarray, guide: np.ndarray, segments: np.ndarray) -> int:
    """Write the one segment of a close pair that needs no gap from end to end, and return 1; else return 0."""
    diagonal = guide[len(guide) // 2, 1]
    first = max(-diagonal, 0)
    left, right = sequence[first:], member[first + diagonal :]
    length = min(len(left), len(right))
    spare = length - len(member) + _SHORT_END
    segments[0, 0], segments[0, 1], segments[0, 2] = first, first + diagonal, length
    if spare < 0 or 2 * count_matches(sequence, member, segments[:1])[1] < length:
        return 0
    best = running = total = 0
    for step in range(length):
        score = PAIR_SCORES[np.uint32(left[step] << 5 | right[step])]
        running, total = max(running + score, 0), total + score
        best = max(best, running)
    for start in range(min(spare, length - 1) + 1 if best >= _CLOSE * len(member) else 0):
        trimmed = total
        for end in range(length, max(length - spare + start - 1, start), -1):
            if trimmed == best:
                segments[0, 0], segments[0, 1], segments[0, 2] = first + start, first + start + diagonal, end - start
                return 1
            trimmed -= PAIR_SCORES[np.uint32(left[end - 1] << 5 | right[end - 1])]
        total -= PAIR_SCORES[np.uint32(left[start] << 5 | right[start])]
    return 0


@kernel
def _compare(queries: Sequences, found: Hits, rows: Sequences, work: _Work, percents: np.ndarray) -> None:
    for index in range(len(found.hits)):
        hit = found.hits[index]
        length = columns = anchors = 0
        for letter in rows.residues[rows.offsets[index] : rows.offsets[index + 1]]:
            work.member[length], work.residue_at[columns] = CODES[letter], length
            length, columns = length + (letter != _GAP), columns + (letter < _LOWER_CASE)
        for segment in found.segments[hit.first_segment : hit.end_segment]:
            for step in range(min(segment[2] // 2, 8), segment[2], 32):
                position = segment[0] + step
                work.band.guide[anchors, 0] = position
                work.band.guide[anchors, 1] = work.residue_at[segment[1] + step] - position
                anchors += 1
        sequence = queries.residues[queries.offsets[hit.query] : queries.offsets[hit.query + 1]]
        member = work.member[:length]
        count = _without_gaps(sequence, member, work.band.guide[:anchors], work.segments)
        if count == 0:
            sequence_profile(member, work.profile, np.int64(MARGIN))
            count = align(sequence, work.profile, MARGIN, length, work.band, anchors, work.segments)[1]
        if count:
            aligned, identical = count_matches(sequence, member, work.segments[:count])
            first, last = work.segments[0], work.segments[count - 1]
            covered = last[1] + last[2] - first[1]
            percents[index, 0] = 100 * identical / (covered + last[0] + last[2] - first[0] - aligned)
            percents[index, 1] = 100 * covered / length
