"""The index from seed words to the motif columns where they are expected, and its look-up.

An entry carries the 16 letters around its word, so that most chance matches are dropped without leaving the index.
"""

from typing import NamedTuple

import numpy as np

from rmotif.motifs.blocks import WIDTH
from rmotif.motifs.compiled import frozen, kernel, prefetch
from rmotif.motifs.words import FAMILY_BLANK, SPAN, WORDS, flank_matches, flanks_of, pack, word_of

MIN_FLANK_MATCHES = 6
_BUCKET_LIMIT = 600  # A word expected in more places than this is not worth looking up.
_AHEAD = 8

MATCH = np.dtype([("position", np.int32), ("family", np.int32), ("column", np.int32), ("entry", np.uint32)])


class SeedIndex(NamedTuple):
    first_entry: np.ndarray  # Per word.
    flanks: np.ndarray
    places: np.ndarray  # Family in the upper half, column in the lower.


def index_motifs(first_column: np.ndarray, letters: np.ndarray, motif_columns: np.ndarray) -> SeedIndex:
    """Index every word that is centred within a motif."""
    centred = np.zeros(len(letters) + SPAN, bool)
    for offset in range(WIDTH):
        centred[motif_columns + offset] = True
    seeded = centred[SPAN // 2 :]
    packed = np.empty(np.diff(first_column).max() + 2 * SPAN + 1, np.uint32)
    cursor = np.zeros(WORDS + 2, np.uint32)
    nothing = np.empty(0, np.uint64)
    _distribute(first_column, letters, seeded, packed, cursor[2:], nothing, nothing)
    np.cumsum(cursor, out=cursor)
    flanks, places = np.empty(cursor[-1], np.uint64), np.empty(cursor[-1], np.uint64)
    _distribute(first_column, letters, seeded, packed, cursor[1:], flanks, places)
    return SeedIndex(frozen(cursor[:-1]), frozen(flanks), frozen(places))


@kernel
def _distribute(
    first_column: np.ndarray,
    letters: np.ndarray,
    seeded: np.ndarray,
    packed: np.ndarray,
    cursor: np.ndarray,
    flanks: np.ndarray,
    places: np.ndarray,
) -> None:
    """Advance each seed's cursor, and write its entry there unless this pass is only counting."""
    for family in range(len(first_column) - 1):
        first, end = first_column[family], first_column[family + 1]
        pack(letters[first:end], FAMILY_BLANK, packed)
        for column in range(end - first - SPAN + 1):
            word = word_of(packed[SPAN + column]) if seeded[first + column] else -1
            if word >= 0:
                if len(places):
                    flanks[cursor[word]] = flanks_of(packed, column)
                    places[cursor[word]] = family << 32 | column
                cursor[word] += 1


@kernel
def look_up(
    index: SeedIndex, packed: np.ndarray, first: int, end: int, buckets: np.ndarray, matches: np.ndarray
) -> int:
    """Find the entries that match the words starting at positions first to end. Returns how many there are."""
    for position in range(first, end):
        word = word_of(packed[SPAN + position])
        buckets[position - first, 0] = word
        prefetch(index.first_entry, max(word, 0))
    for step in range(end - first):
        word = buckets[step, 0]
        start, stop = index.first_entry[max(word, 0)], index.first_entry[word + 1]
        buckets[step, 0], buckets[step, 1] = start, stop if stop - start <= _BUCKET_LIMIT else start
    count = 0
    for step in range(-_AHEAD, end - first):
        if step + _AHEAD < end - first:
            for entry in range(buckets[step + _AHEAD, 0] & ~7, buckets[step + _AHEAD, 1], 8):
                prefetch(index.flanks, entry)
        if step < 0:
            continue
        own, start = flanks_of(packed, first + step), buckets[step, 0]
        bucket = index.flanks[start : buckets[step, 1]]
        for entry in range(len(bucket)):
            if flank_matches(own, bucket[entry]) >= MIN_FLANK_MATCHES:
                prefetch(index.places, start + entry)
                matches[count].position, matches[count].entry = first + step, start + entry
                count += 1
    for match in matches[:count]:
        place = np.int64(index.places[match.entry])
        match.family, match.column = place >> 32, place & 0xFFFFFFFF
    return count


def room_for_matches(positions: int) -> np.ndarray:
    return np.empty(positions * _BUCKET_LIMIT, MATCH)
