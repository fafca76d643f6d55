"""The first half of the scan: a query's seed matches, sifted and extended into anchors, its ungapped HSPs."""

from typing import NamedTuple

import numpy as np

from rmotif.kernels.compiler import kernel
from rmotif.kernels.vectors import BYTES_AT_ONCE, best_run, count_equal, prefetch
from rmotif.search.alphabet import SCORED
from rmotif.search.banded import profile_for, translated
from rmotif.search.chains import ANCHOR
from rmotif.search.profiles import Columns
from rmotif.search.screening import PADDING, prepare
from rmotif.search.seeds import STEP, LookUp, SeedIndex, look_up, look_up_for
from rmotif.search.sensitivity import Sensitivity
from rmotif.search.words import LETTER_OF, QUERY_BLANK, SPAN, find_flanks, find_words

# Scores are BLOSUM62's, in half bits.
_CLOSE_ANCHOR = 130  # About half identical over the window: a family this close needs few further seeds.
_SHORT = 200  # Residues. A short protein has few seeds, so its careful start tries all of them.
_MIN_ANCHOR = 40  # Below this, most extensions are chance.
_ANCHOR_COST = 18  # What chance alone gives, taken off so that weak anchors do not add up.
_BEFORE, _AFTER = 16, 32  # The window in which a seed is extended.
_ANCHORS_PER_RESIDUE = 24  # Bounds the work on a query that matches thousands of families.
_WINDOW_BEFORE = (BYTES_AT_ONCE - SPAN) // 2  # Centres the letters that `_sift` compares on the seed.
_MATCHES_AHEAD = 12  # How early a match's consensus is fetched: enough to hide a cache miss.


class Anchoring(NamedTuple):
    """Working memory for `find_anchors`, and its results."""

    letters: np.ndarray
    padded: np.ndarray
    own_profile: np.ndarray  # Of the query, padded.
    look_up: LookUp
    anchors: np.ndarray
    latest: np.ndarray  # Per family, its latest anchor. The caller sets it back to -1.
    touched: np.ndarray  # The families that have anchors.


def anchoring_for(columns: Columns, longest: int) -> Anchoring:
    families = len(columns.diversity)
    return Anchoring(
        np.empty(longest + BYTES_AT_ONCE, np.uint8),
        np.empty(longest + 2 * PADDING, np.uint8),
        profile_for(longest + 2 * PADDING),
        look_up_for(len(columns.letter), longest),
        np.empty(_ANCHORS_PER_RESIDUE * (longest + STEP), ANCHOR),
        np.full(families, -1, np.int32),
        np.empty(families, np.int32),
    )


@kernel
def find_anchors(
    sequence: np.ndarray,
    seeds: SeedIndex,
    first_column: np.ndarray,
    columns: Columns,
    sensitivity: Sensitivity,
    work: Anchoring,
) -> int:
    """Link each family's anchors from work.latest. Returns how many families have any."""
    prepare(sequence, work.padded, work.own_profile)
    translated(sequence, LETTER_OF, np.int64(0), work.letters, np.int64(0))
    words = work.look_up.words[: max(len(sequence) - SPAN + 1, 0)]
    find_words(work.letters[: len(sequence)], words)
    find_flanks(work.letters[: len(sequence)], QUERY_BLANK, work.look_up.flanks)
    work.letters[len(sequence) : len(sequence) + BYTES_AT_ONCE] = QUERY_BLANK
    # The start is first tried sparsely, which is enough for a protein with a close match.
    stride, careful_start = sensitivity.strides[2], sensitivity.strides[int(len(sequence) < _SHORT)]
    first = anchors = touched = 0
    while first < len(words):
        found = look_up(seeds, words, first, stride, sensitivity.min_flank_matches, work.look_up)
        matches = work.look_up.matches[:found]
        matches = matches[: _sift(matches, work.letters, first_column, columns, sensitivity.min_window_matches)]
        # The allowance grows along the protein, so a repetitive start cannot starve its end.
        room = _ANCHORS_PER_RESIDUE * (first + STEP)
        best, anchors, touched = _link(sequence, matches, first_column, columns, work, room, (anchors, touched))
        if first == 0 and best < _CLOSE_ANCHOR and stride != careful_start:
            for family in work.touched[:touched]:
                work.latest[family] = -1
            stride, anchors, touched = careful_start, 0, 0
        else:
            first, stride = first + STEP, sensitivity.strides[(best > 0) + (best >= _CLOSE_ANCHOR)]
    return touched


@kernel
def _link(
    sequence: np.ndarray,
    matches: np.ndarray,
    first_column: np.ndarray,
    columns: Columns,
    work: Anchoring,
    room: int,
    so_far: tuple[int, int],
) -> tuple[int, int, int]:
    """Extend matches into anchors. `so_far` counts anchors and families; returns the best score and the new counts."""
    consensus, anchors, latest, families = columns.consensus, work.anchors[:room], work.latest, work.touched
    best, (count, touched) = 0, so_far
    for index in range(-_MATCHES_AHEAD, len(matches)):
        if index + _MATCHES_AHEAD < len(matches):
            coming = matches[index + _MATCHES_AHEAD]
            prefetch(consensus, first_column[coming.family] + coming.column - _BEFORE)
            prefetch(consensus, first_column[coming.family] + coming.column + _AFTER)
            prefetch(latest, coming.family)
        if index < 0:
            continue
        family, position = matches[index].family, matches[index].position
        diagonal, earlier = matches[index].column - position, latest[family]
        if earlier >= 0 and anchors[earlier].diagonal == diagonal:
            unseen = anchors[earlier].position + _AFTER
            if position + SPAN <= unseen:
                continue
        score = _extend(
            work.own_profile,
            len(sequence),
            consensus[first_column[family] : first_column[family + 1]],
            position,
            diagonal,
        )
        if score < _MIN_ANCHOR or count == len(anchors):
            continue
        best = max(best, score)
        if earlier < 0:
            families[touched] = family
            touched += 1
        anchor = anchors[count]
        anchor.position, anchor.diagonal, anchor.earlier = position, diagonal, earlier
        anchor.score = score - _ANCHOR_COST
        latest[family] = count
        count += 1
    return best, count, touched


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
def _extend(profile: np.ndarray, length: int, consensus: np.ndarray, position: int, diagonal: int) -> int:
    """The best ungapped score of a query, given as its own profile, in a window around a seed."""
    start = max(position - _BEFORE, 0, -diagonal)
    end = min(position + _AFTER, length, len(consensus) - diagonal)
    return best_run(profile, PADDING + start, length + 2 * PADDING, SCORED, consensus, start + diagonal, end - start)
