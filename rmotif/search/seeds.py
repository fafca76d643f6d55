"""The index from seed words to the columns where they are expected, and its look-up.

An entry carries the 16 letters around its word, so that most chance matches are dropped without leaving the index.
"""

from typing import NamedTuple

import numpy as np

from rmotif.kernels.arrays import frozen
from rmotif.kernels.compiler import kernel
from rmotif.kernels.vectors import CACHE_LINE, count_bits, prefetch
from rmotif.search.words import (
    FAMILY_BLANK,
    FLANKS_AT_ONCE,
    PLANES,
    SPAN,
    WORDS,
    both_flanks,
    find_flanks,
    find_words,
    matching_flanks,
)

STEP = 128  # Positions looked up at a time.
# A word expected in more places than this costs more than it finds, and is left out.
_MIN_BUCKET_LIMIT = 48
_COLUMNS_PER_BUCKET_PLACE = 400_000
_AHEAD = 24  # Words: how early their flanks are fetched.

MATCH = np.dtype([("position", np.int32), ("family", np.int32), ("column", np.int32), ("entry", np.uint32)])
# Up to 16 entries of one word, with a bit for each that has passed.
_RUN = np.dtype([("position", np.int32), ("entry", np.uint32), ("passed", np.int32)])


class SeedIndex(NamedTuple):
    first_entry: np.ndarray  # Per word, and one more for no word.
    # Per word, its flanks plane by plane and then its places, so that both lie in one page of memory. Each takes 64
    # bits. A place has the family in its upper half and the column in its lower.
    entries: np.ndarray


class LookUp(NamedTuple):
    """Working memory for `look_up`, with the words and flanks of the protein."""

    words: np.ndarray
    flanks: np.ndarray
    buckets: np.ndarray  # Rows of (first entry, size).
    runs: np.ndarray
    matches: np.ndarray


def _bucket_limit(columns: int) -> int:
    return max(_MIN_BUCKET_LIMIT, columns // _COLUMNS_PER_BUCKET_PLACE)


def look_up_for(columns: int, longest: int) -> LookUp:
    most = (STEP + 1) * _bucket_limit(columns)
    return LookUp(
        np.empty(longest, np.uint32),
        np.empty(longest + 2 * SPAN + 1, np.int64),
        np.zeros((STEP + _AHEAD, 2), np.uint32),
        np.empty(most // FLANKS_AT_ONCE + STEP, _RUN),
        np.empty(most, MATCH),
    )


def index_words(first_column: np.ndarray, letters: np.ndarray, starts: np.ndarray, width: int) -> SeedIndex:
    """Index every word that is centred within `width` columns from one of the `starts`."""
    centred = np.zeros(len(letters) + SPAN, bool)
    for offset in range(width):
        centred[starts + offset] = True
    words = np.full(len(letters), WORDS, np.uint32)
    _find_words(first_column, letters, words)
    words[~centred[SPAN // 2 :][: len(words)]] = WORDS
    sizes = np.bincount(words, minlength=WORDS + 1).astype(np.int32)
    sizes[sizes > _bucket_limit(len(letters))] = sizes[WORDS] = 0
    first_entry = np.concatenate((np.zeros(1, np.int32), np.cumsum(2 * sizes, dtype=np.int32)))
    entries = np.zeros(first_entry[-1] + FLANKS_AT_ONCE, np.uint64)
    flanks = np.empty(np.diff(first_column).max() + 2 * SPAN + 1, np.int64)
    _fill(first_column, letters, words, flanks, sizes, SeedIndex(first_entry, entries))
    return SeedIndex(frozen(first_entry), frozen(entries))


@kernel
def _find_words(first_column: np.ndarray, letters: np.ndarray, words: np.ndarray) -> None:
    for family in range(len(first_column) - 1):
        first, end = first_column[family], first_column[family + 1]
        find_words(letters[first:end], words[first:end])


@kernel
def _fill(
    first_column: np.ndarray,
    letters: np.ndarray,
    words: np.ndarray,
    flanks: np.ndarray,
    left: np.ndarray,
    index: SeedIndex,
) -> None:
    planes = index.entries.view(np.uint16)
    for family in range(len(first_column) - 1):
        first, end = first_column[family], first_column[family + 1]
        find_flanks(letters[first:end], FAMILY_BLANK, flanks)
        for word in words[first:end]:
            prefetch(left, word)
            prefetch(index.first_entry, word)
        for column in range(end - first):
            word = words[first + column]
            if left[word]:
                start = index.first_entry[word]
                size = (index.first_entry[word + 1] - start) // 2
                number = size - left[word]
                for plane in range(PLANES):
                    planes[PLANES * start + plane * size + number] = both_flanks(flanks, column) >> 16 * plane
                index.entries[start + size + number] = family << 32 | column
                left[word] -= 1


@kernel
def _prefetch_flanks(entries: np.ndarray, start: int, size: int) -> None:
    """All that is read of a usual bucket, without a branch. The last vector reaches a little past the flanks."""
    for offset in range(0, _MIN_BUCKET_LIMIT, CACHE_LINE // 8):
        prefetch(entries, start + min(offset, size + 3))


@kernel
def look_up(index: SeedIndex, words: np.ndarray, first: int, stride: int, least: int, work: LookUp) -> int:
    """Write to work.matches the entries with one step's words, from `first` on, and `least` flanking letters.

    Returns how many. Each loop fetches what the next will read, so that the CPU waits for many cache misses at once.
    Unsigned indices spare the check for negative ones.
    """
    buckets, runs, matches = work.buckets, work.runs, work.matches
    words = words[first : first + STEP + _AHEAD * stride : stride]  # The next step will probably want the last ones.
    for word in words:
        prefetch(index.first_entry, word)
    for step in range(len(words)):
        start = index.first_entry[words[step]]
        size = (index.first_entry[np.uint32(words[step] + 1)] - start) >> 1
        buckets[step, 0], buckets[step, 1] = start * (size > 0), size  # An empty one is not worth a cache miss.
    steps = min(len(words), -(-STEP // stride))
    buckets[len(words) : steps + _AHEAD] = 0
    for step in range(_AHEAD):
        _prefetch_flanks(index.entries, buckets[step, 0], buckets[step, 1])
    planes, count = index.entries.view(np.uint16), 0
    for step in range(steps):
        _prefetch_flanks(index.entries, buckets[np.uint32(step + _AHEAD), 0], buckets[np.uint32(step + _AHEAD), 1])
        position, start, size = first + step * stride, np.int64(buckets[step, 0]), np.int64(buckets[step, 1])
        own, number = both_flanks(work.flanks, position), 0
        while True:
            passed = matching_flanks(planes, PLANES * start + number, size, own, least)
            passed &= (1 << min(int(size - number), FLANKS_AT_ONCE)) - 1
            run = runs[np.uint32(count)]
            run.position, run.entry, run.passed = position, start + size + number, passed
            prefetch(index.entries, run.entry + count_bits((passed & -passed) - 1) if passed else start)
            count, number = count + (passed != 0), number + FLANKS_AT_ONCE
            if number >= size:
                break
    found = place = 0
    while place < count:
        run, match = runs[np.uint32(place)], matches[np.uint32(found)]
        match.position, match.entry = run.position, run.entry + count_bits((run.passed & -run.passed) - 1)
        run.passed &= run.passed - 1
        found, place = found + 1, place + (run.passed == 0)
    for match in matches[:found]:
        where = np.int64(index.entries[match.entry])
        match.family, match.column = where >> 32, where & 0xFFFFFFFF
    return found
