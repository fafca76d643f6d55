"""What users are told of a hit: the motifs found, the catalytic residues, and the likeness to the nearest member."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from rmotif.motifs.alphabet import CODES, PAIR_SCORES, Sequences, text_of
from rmotif.motifs.banded import MARGIN, Band, align, band_for, profile_for, sequence_profile
from rmotif.motifs.clustering import count_matches
from rmotif.motifs.compiled import kernel
from rmotif.motifs.library import Library
from rmotif.motifs.measures import MIN_MOTIF_SCORE, Layout, lay_out, layout_for, motif_start, window_score
from rmotif.motifs.profiles import profile_base
from rmotif.motifs.scan import Hits

MOTIFS_SHOWN = 6
_REACTIVE_FIRST = 1000
_CLOSE = 3.5  # Half bits per residue: about 75% identity.
_SHORT_END = 4  # Too few residues to pay for a gap.
_LOWER_CASE, _GAP = ord("a"), ord("-")

FOUND_MOTIF = np.dtype([(name, np.int32) for name in ("key", "start", "score", "merit")])


def motifs_found(library: Library, queries: Sequences, found: Hits, most: int = MOTIFS_SHOWN) -> np.ndarray:
    """Per hit, its best motifs between the hit's `start` and `end`, reactive ones first. Unused places have merit 0."""
    motifs = np.zeros((len(found.hits), most), FOUND_MOTIF)
    _list_motifs(library, queries, found, layout_for(found.hits), motifs)
    return motifs


@kernel
def _list_motifs(library: Library, queries: Sequences, found: Hits, layout: Layout, lists: np.ndarray) -> None:
    first_column, motifs = library.alignments.first_column, library.motifs
    for index in range(len(found.hits)):
        hit, best = found.hits[index], lists[index]
        family = np.int64(hit.family)
        sequence = queries.residues[queries.offsets[hit.query] : queries.offsets[hit.query + 1]]
        profile = library.columns.profile[profile_base(first_column, family) :]
        lay_out(sequence, found.blocks[hit.first_block : hit.end_block], layout)
        for motif in range(motifs.first_motif[family], motifs.first_motif[family + 1]):
            column = np.int64(motifs.start[motif])
            start = motif_start(layout, np.int64(hit.first_column), np.int64(hit.end_column), column, len(sequence))
            if start < 0 or not hit.start - 7 <= start < hit.end - 7:
                continue
            score = window_score(sequence, profile, first_column[family + 1] - first_column[family], start, column)
            merit, place = score + _REACTIVE_FIRST * (motifs.site_group[motif] > 0), len(best) - 1
            if score < MIN_MOTIF_SCORE or merit <= best[place].merit:
                continue
            while place and best[place - 1].merit < merit:
                best[place] = best[place - 1]
                place -= 1
            best[place].key, best[place].start, best[place].score, best[place].merit = motif, start, score, merit


class _Work(NamedTuple):
    member: np.ndarray
    residue_at: np.ndarray  # Per column, how many of the member's residues come before it.
    profile: np.ndarray
    blocks: np.ndarray
    band: Band


def likeness(queries: Sequences, found: Hits, members: pa.Array | pa.ChunkedArray) -> np.ndarray:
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
def _without_gaps(sequence: np.ndarray, member: np.ndarray, guide: np.ndarray, blocks: np.ndarray) -> int:
    """Write the one block of a close pair that needs no gap from end to end, and return 1; else return 0."""
    diagonal = guide[len(guide) // 2, 1]
    first = max(-diagonal, 0)
    left, right = sequence[first:], member[first + diagonal :]
    best = running = start = 0
    for step in range(min(len(left), len(right))):
        running += PAIR_SCORES[np.uint32(left[step] << 5 | right[step])]
        if running <= 0:
            running, start = 0, step + 1
        if running > best:
            best, blocks[0, 0], blocks[0, 2] = running, first + start, step + 1 - start
    blocks[0, 1] = blocks[0, 0] + diagonal
    return int(best >= _CLOSE * len(member) and blocks[0, 2] >= len(member) - _SHORT_END)


@kernel
def _compare(queries: Sequences, found: Hits, rows: Sequences, work: _Work, percents: np.ndarray) -> None:
    for index in range(len(found.hits)):
        hit = found.hits[index]
        length = columns = anchors = 0
        for letter in rows.residues[rows.offsets[index] : rows.offsets[index + 1]]:
            work.member[length], work.residue_at[columns] = CODES[letter], length
            length, columns = length + (letter != _GAP), columns + (letter < _LOWER_CASE)
        for block in found.blocks[hit.first_block : hit.end_block]:
            for step in range(min(block[2] // 2, 8), block[2], 32):
                position = block[0] + step
                work.band.guide[anchors, 0] = position
                work.band.guide[anchors, 1] = work.residue_at[block[1] + step] - position
                anchors += 1
        sequence = queries.residues[queries.offsets[hit.query] : queries.offsets[hit.query + 1]]
        member = work.member[:length]
        count = _without_gaps(sequence, member, work.band.guide[:anchors], work.blocks)
        if count == 0:
            sequence_profile(member, work.profile, np.int64(MARGIN))
            count = align(sequence, work.profile, MARGIN, length, work.band, anchors, work.blocks)[1]
        if count:
            aligned, identical = count_matches(sequence, member, work.blocks[:count])
            first, last = work.blocks[0], work.blocks[count - 1]
            covered = last[1] + last[2] - first[1]
            percents[index, 0] = 100 * identical / (covered + last[0] + last[2] - first[0] - aligned)
            percents[index, 1] = 100 * covered / length
