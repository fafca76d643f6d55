"""The index from seed words to the motif columns where they are expected, and its look-up.

An entry carries the 16 letters around its word, so that most chance matches are dropped without leaving the index.
"""

from typing import NamedTuple

import numpy as np

from rmotif.motifs.blocks import WIDTH
from rmotif.motifs.compiled import count_bits, frozen, kernel, prefetch
from rmotif.motifs.words import FAMILY_BLANK, FLANKS_AT_ONCE, SPAN, WORDS, flanks_of, matching_flanks, pack, word_of

STEP = 512  # Positions looked up at a time.
# A word expected in more places than this costs more than it finds, and is left out.
_MIN_BUCKET_LIMIT = 48
_COLUMNS_PER_BUCKET_PLACE = 400_000
_AHEAD = 24

MATCH = np.dtype([("position", np.int32), ("family", np.int32), ("column", np.int32), ("entry", np.uint32)])
_RUN = np.dtype([("position", np.int32), ("entry", np.uint32), ("entries", np.int32)])


class SeedIndex(NamedTuple):
    first_entry: np.ndarray  # Per word, and one more for no word.
    flanks: np.ndarray
    places: np.ndarray  # Family in the upper half, column in the lower.


class LookUp(NamedTuple):
    """Working memory for `look_up`."""

    words: np.ndarray
    runs: np.ndarray
    matches: np.ndarray


def _bucket_limit(columns: int) -> int:
    return max(_MIN_BUCKET_LIMIT, columns // _COLUMNS_PER_BUCKET_PLACE)


def look_up_for(columns: int) -> LookUp:
    most = (STEP + 1) * _bucket_limit(columns)
    return LookUp(np.empty(STEP, np.uint32), np.zeros(most // 4, _RUN), np.empty(most, MATCH))


def index_motifs(first_column: np.ndarray, letters: np.ndarray, motif_columns: np.ndarray) -> SeedIndex:
    """Index every word that is centred within a motif."""
    centred = np.zeros(len(letters) + SPAN, bool)
    for offset in range(WIDTH):
        centred[motif_columns + offset] = True
    words = np.full(len(letters), WORDS, np.uint32)
    packed = np.empty(np.diff(first_column).max() + 2 * SPAN + 1, np.uint32)
    sizes = np.zeros(WORDS + 1, np.int32)
    _find_words(first_column, letters, centred[SPAN // 2 :], packed, words, sizes)
    sizes[sizes > _bucket_limit(len(letters))] = sizes[WORDS] = 0
    first_entry = np.concatenate((np.zeros(1, np.int32), np.cumsum(sizes, dtype=np.int32)))
    flanks, places = np.zeros(first_entry[-1] + FLANKS_AT_ONCE, np.uint64), np.empty(first_entry[-1], np.uint64)
    _fill(first_column, letters, words, packed, sizes, SeedIndex(first_entry, flanks, places))
    return SeedIndex(frozen(first_entry), frozen(flanks), frozen(places))


@kernel
def _find_words(
    first_column: np.ndarray,
    letters: np.ndarray,
    seeded: np.ndarray,
    packed: np.ndarray,
    words: np.ndarray,
    sizes: np.ndarray,
) -> None:
    for family in range(len(first_column) - 1):
        first, end = first_column[family], first_column[family + 1]
        pack(letters[first:end], FAMILY_BLANK, packed)
        for column in range(first, end):
            if seeded[column]:
                words[column] = word_of(packed[SPAN + column - first])
    for word in words:
        sizes[word] += 1


@kernel
def _fill(
    first_column: np.ndarray,
    letters: np.ndarray,
    words: np.ndarray,
    packed: np.ndarray,
    left: np.ndarray,
    index: SeedIndex,
) -> None:
    for family in range(len(first_column) - 1):
        first, end = first_column[family], first_column[family + 1]
        pack(letters[first:end], FAMILY_BLANK, packed)
        for word in words[first:end]:
            prefetch(left, word)
            prefetch(index.first_entry, word)
        for column in range(end - first):
            word = words[first + column]
            if left[word]:
                entry = index.first_entry[word + 1] - left[word]
                index.flanks[entry], index.places[entry] = flanks_of(packed, column), family << 32 | column
                left[word] -= 1


@kernel
def look_up(index: SeedIndex, packed: np.ndarray, first: int, end: int, min_flank_matches: int, work: LookUp) -> int:
    """Write to work.matches the entries that match the words at positions first to end. Returns how many.

    Each loop is kept short and regular, so that the CPU can wait for many cache misses at once.
    """
    words, runs, matches = work.words[: end - first], work.runs, work.matches
    eights = packed[SPAN + first :]
    for step in range(len(words)):
        words[step] = word_of(eights[step])
    for word in words[:_AHEAD]:
        prefetch(index.first_entry, word)
    run_count = 0
    for step in range(len(words)):
        prefetch(index.first_entry, words[min(step + _AHEAD, len(words) - 1)])
        start = index.first_entry[words[step]]
        size = index.first_entry[words[step] + 1] - start
        needed = (size + FLANKS_AT_ONCE - 1) // FLANKS_AT_ONCE
        for part in range(max(needed, 3)):
            run = runs[np.uint32(run_count + part)]
            run.position, run.entry = first + step, start + part * FLANKS_AT_ONCE
            run.entries = min(size - part * FLANKS_AT_ONCE, FLANKS_AT_ONCE)
        run_count += needed
    count = 0
    for place in range(-_AHEAD, run_count):
        coming = runs[np.uint32(min(place + _AHEAD, run_count))]
        prefetch(index.flanks, coming.entry)
        prefetch(index.flanks, coming.entry + FLANKS_AT_ONCE - 1)
        if place < 0:
            continue
        run = runs[place]
        own = flanks_of(packed, np.uint32(run.position))
        passing = matching_flanks(index.flanks, run.entry, own, min_flank_matches) & (1 << run.entries) - 1
        while passing:
            entry = run.entry + count_bits((passing & -passing) - 1)
            prefetch(index.places, entry)
            matches[count].position, matches[count].entry = run.position, entry
            count, passing = count + 1, passing & passing - 1
    for match in matches[:count]:
        where = np.int64(index.places[match.entry])
        match.family, match.column = where >> 32, where & 0xFFFFFFFF
    return count
