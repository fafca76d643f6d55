"""The first half of the scan: a protein's seed matches, sifted and extended without gaps into anchors."""

from typing import NamedTuple

import numpy as np

from rmotif.motifs.alphabet import PAIR_SCORES
from rmotif.motifs.chains import ANCHOR
from rmotif.motifs.compiled import kernel, prefetch
from rmotif.motifs.effort import Effort
from rmotif.motifs.lanes import BYTES_AT_ONCE, count_equal
from rmotif.motifs.profiles import Columns
from rmotif.motifs.seeds import STEP, LookUp, SeedIndex, look_up, look_up_for
from rmotif.motifs.words import LETTER_OF, QUERY_BLANK, SPAN, find_flanks, find_words

_CLOSE_ANCHOR = 130
_SHORT = 200  # Residues. A short protein has few seeds, so it starts with all of them.
_MIN_ANCHOR = 40
_ANCHOR_COST = 18  # What chance alone gives, taken off so that weak anchors do not add up.
_BEFORE, _AFTER = 16, 32  # The window in which a seed is extended.
_ANCHORS_PER_RESIDUE = 24
_WINDOW_BEFORE = (BYTES_AT_ONCE - SPAN) // 2
_AHEAD = 12


class Anchoring(NamedTuple):
    """Working memory for `find_anchors`, and its results."""

    letters: np.ndarray
    look_up: LookUp
    anchors: np.ndarray
    latest: np.ndarray  # Per family, its latest anchor. The caller sets it back to -1.
    touched: np.ndarray  # The families that have anchors.


def anchoring_for(columns: Columns, longest: int) -> Anchoring:
    families = len(columns.diversity)
    return Anchoring(
        np.empty(longest + BYTES_AT_ONCE, np.uint8),
        look_up_for(len(columns.letter), longest),
        np.empty(_ANCHORS_PER_RESIDUE * (longest + STEP), ANCHOR),
        np.full(families, -1, np.int32),
        np.empty(families, np.int32),
    )


@kernel
def find_anchors(
    sequence: np.ndarray, seeds: SeedIndex, first_column: np.ndarray, columns: Columns, effort: Effort, work: Anchoring
) -> int:
    """Link each family's anchors from work.latest. Returns how many families have any."""
    for position in range(len(sequence)):
        work.letters[position] = LETTER_OF[sequence[position]]
    find_words(work.letters[: len(sequence)], work.look_up.words)
    find_flanks(work.letters[: len(sequence)], QUERY_BLANK, work.look_up.flanks)
    work.letters[len(sequence) : len(sequence) + BYTES_AT_ONCE] = QUERY_BLANK
    consensus, anchors, touched, stride = columns.consensus, 0, 0, effort.strides[int(len(sequence) < _SHORT)]
    for first in range(0, len(sequence) - SPAN + 1, STEP):
        end = min(first + STEP, len(sequence) - SPAN + 1)
        found = look_up(seeds, first, end, stride, effort.min_flank_matches, work.look_up)
        matches = work.look_up.matches[:found]
        matches = matches[: _sift(matches, work.letters, first_column, columns, effort.min_window_matches)]
        # The allowance grows along the protein, so a repetitive start cannot starve its end.
        allowance = _ANCHORS_PER_RESIDUE * (first + STEP)
        best = 0
        for index in range(-_AHEAD, len(matches)):
            if index + _AHEAD < len(matches):
                coming = first_column[matches[index + _AHEAD].family] + matches[index + _AHEAD].column
                prefetch(consensus, coming - _BEFORE)
                prefetch(consensus, coming + _AFTER)
                prefetch(work.latest, matches[index + _AHEAD].family)
            if index < 0:
                continue
            family, position = matches[index].family, matches[index].position
            diagonal, latest = matches[index].column - position, work.latest[family]
            if latest >= 0 and work.anchors[latest].diagonal == diagonal:
                unseen = work.anchors[latest].position + _AFTER
                if position + SPAN <= unseen:
                    continue
            score = _extend(sequence, consensus[first_column[family] : first_column[family + 1]], position, diagonal)
            if score < _MIN_ANCHOR or anchors == allowance:
                continue
            best = max(best, score)
            if latest < 0:
                work.touched[touched] = family
                touched += 1
            anchor = work.anchors[anchors]
            anchor.position, anchor.diagonal, anchor.earlier = position, diagonal, latest
            anchor.score = score - _ANCHOR_COST
            work.latest[family] = anchors
            anchors += 1
        stride = effort.strides[(best > 0) + (best >= _CLOSE_ANCHOR)]
    return touched


@kernel
def _sift(matches: np.ndarray, letters: np.ndarray, first_column: np.ndarray, columns: Columns, least: int) -> int:
    """Move to the front the matches that agree in enough of the 64 letters around them. Returns how many."""
    for match in matches:
        # Its place in the index is no longer needed, so this holds its place among all columns.
        match.entry = first_column[np.uint32(match.family)] + match.column
        prefetch(columns.letter, match.entry - _WINDOW_BEFORE)
        prefetch(columns.letter, match.entry - _WINDOW_BEFORE + BYTES_AT_ONCE - 1)
    count = 0
    for index in range(len(matches)):
        match = matches[index]
        before = min(_WINDOW_BEFORE, match.position, match.column)
        agreeing = count_equal(letters, match.position - before, columns.letter, match.entry - before, BYTES_AT_ONCE)
        matches[np.uint32(count)] = match
        count += agreeing >= least
    return count


@kernel
def _extend(sequence: np.ndarray, columns: np.ndarray, position: int, diagonal: int) -> int:
    """The best ungapped score against the consensus, in a window around a seed."""
    start = max(position - _BEFORE, 0, -diagonal)
    end = min(position + _AFTER, len(sequence), len(columns) - diagonal)
    left, right = sequence[start:end], columns[start + diagonal : end + diagonal]
    best = running = 0
    for step in range(len(left)):
        running = max(running + PAIR_SCORES[np.uint32(left[step] << 5 | right[step])], 0)
        best = max(best, running)
    return best
