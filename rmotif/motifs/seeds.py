"""The index from seed words to the motif columns where they are expected, and its look-up.

An entry carries the 16 letters around its word, so that most chance matches are dropped without leaving the index.
"""

from typing import NamedTuple

import numpy as np

from rmotif.motifs.blocks import WIDTH
from rmotif.motifs.compiled import count_bits, frozen, kernel, prefetch
from rmotif.motifs.words import FAMILY_BLANK, FLANKS_AT_ONCE, SPAN, WORDS, flanks_of, matching_flanks, pack, word_of

STEP = 128  # Positions looked up at a time.
# A word expected in more places than this costs more than it finds, and is left out.
_MIN_BUCKET_LIMIT = 48
_COLUMNS_PER_BUCKET_PLACE = 400_000
_AHEAD = 24
_RUNS_WRITTEN_ANYWAY = 4  # Cheaper than guessing wrong how many a word has.

MATCH = np.dtype([("position", np.int32), ("family", np.int32), ("column", np.int32), ("entry", np.uint32)])
# Up to eight entries of one word, with a bit for each that is still in the running.
_RUN = np.dtype([("position", np.int32), ("entry", np.uint32), ("entries", np.int32), ("to_place", np.uint32)])


class SeedIndex(NamedTuple):
    first_entry: np.ndarray  # Per word, and one more for no word.
    # Per word, its entries' flanks and then their places, so that both lie in one page of memory. A place has the
    # family in its upper half and the column in its lower.
    entries: np.ndarray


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
    first_entry = np.concatenate((np.zeros(1, np.int32), np.cumsum(2 * sizes, dtype=np.int32)))
    entries = np.zeros(first_entry[-1] + FLANKS_AT_ONCE, np.uint64)
    _fill(first_column, letters, words, packed, sizes, SeedIndex(first_entry, entries))
    return SeedIndex(frozen(first_entry), frozen(entries))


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
                place = index.first_entry[word + 1] - left[word]
                size = (index.first_entry[word + 1] - index.first_entry[word]) // 2
                index.entries[place - size], index.entries[place] = flanks_of(packed, column), family << 32 | column
                left[word] -= 1


@kernel
def look_up(index: SeedIndex, packed: np.ndarray, first: int, end: int, stride: int, least: int, work: LookUp) -> int:
    """Write to work.matches the entries with the words at range(first, end, stride) and `least` flanking letters.

    Returns how many. The loops are short and all but free of branches, so that the CPU can wait for many cache
    misses at once. Unsigned indices spare the check for negative ones.
    """
    words, runs, matches = work.words[: (end - first + stride - 1) // stride], work.runs, work.matches
    for step in range(len(words)):
        words[step] = word_of(packed[np.uint32(SPAN + first + step * stride)])
        prefetch(index.first_entry, words[step])
    run_count = 0
    for step in range(len(words)):
        start = index.first_entry[words[step]]
        size = (index.first_entry[np.uint32(words[step] + 1)] - start) // 2
        needed = (size + FLANKS_AT_ONCE - 1) // FLANKS_AT_ONCE
        for part in range(max(needed, _RUNS_WRITTEN_ANYWAY)):
            run = runs[np.uint32(run_count + part)]
            run.position, run.entry, run.to_place = first + step * stride, start + part * FLANKS_AT_ONCE, size
            run.entries = (1 << min(max(size - part * FLANKS_AT_ONCE, 0), FLANKS_AT_ONCE)) - 1
        run_count += needed
    for run in runs[: min(_AHEAD, run_count)]:
        prefetch(index.entries, run.entry)
    passed = 0
    for place in range(run_count):
        coming = runs[np.uint32(min(place + _AHEAD, run_count))]
        prefetch(index.entries, coming.entry)
        prefetch(index.entries, coming.entry + FLANKS_AT_ONCE - 1)
        position, entry, entries = runs[place].position, runs[place].entry, runs[place].entries
        passing = matching_flanks(index.entries, entry, flanks_of(packed, np.uint32(position)), least) & entries
        kept = runs[np.uint32(passed)]
        kept.position, kept.entry, kept.entries = position, entry + runs[place].to_place, passing
        prefetch(index.entries, kept.entry if passing else entry)
        passed += passing != 0
    count = place = 0
    while place < passed:
        run, match = runs[np.uint32(place)], matches[np.uint32(count)]
        match.position, match.entry = run.position, run.entry + count_bits((run.entries & -run.entries) - 1)
        run.entries &= run.entries - 1
        count, place = count + 1, place + (run.entries == 0)
    for match in matches[:count]:
        where = np.int64(index.entries[match.entry])
        match.family, match.column = where >> 32, where & 0xFFFFFFFF
    return count
