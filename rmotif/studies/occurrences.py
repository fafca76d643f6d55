"""Which patterns occur in which sequences, exactly, as their regular expressions would say."""

import numpy as np

from rmotif.kernels.arrays import in_parallel
from rmotif.kernels.compiler import kernel
from rmotif.motifs.blocks import WIDTH
from rmotif.search.alphabet import ANY, SCORED, UNKNOWN, Sequences

_WORDS = 8  # Of 64 patterns each, tried at once; their table then fits the CPU's first cache.
_PATTERNS_AT_ONCE = 64 * _WORDS
_ALL = ~np.uint64(0)


def occurrences(groups: np.ndarray, sequences: Sequences, threads: int) -> np.ndarray:
    """A boolean matrix with a row per sequence and a column per row of substitution groups."""
    patterns, copy_of = np.unique(groups, axis=0, return_inverse=True)
    count, longest = len(sequences.offsets) - 1, np.diff(sequences.offsets).max(initial=0)

    def search(first: int) -> np.ndarray:
        found = np.zeros((count, _WORDS), np.uint64)
        viable = np.empty((longest + WIDTH) * _WORDS, np.uint64)
        _search(_admitting(patterns[first : first + _PATTERNS_AT_ONCE]), sequences, viable, found)
        return np.unpackbits(found.view(np.uint8), axis=1).view(bool)

    parts = in_parallel(search, range(0, max(len(patterns), 1), _PATTERNS_AT_ONCE), threads)
    return np.concatenate(parts, axis=1).take(copy_of.ravel(), axis=1)


def _admitting(patterns: np.ndarray) -> np.ndarray:
    """Per residue and column, last column first, a bit for each pattern that admits it. Only x admits an unknown."""
    columns = patterns.T[::-1]
    admits = np.zeros((SCORED, WIDTH, _PATTERNS_AT_ONCE), bool)
    admits[:, :, : len(patterns)] = columns >> np.arange(SCORED)[:, None, None] & 1
    admits[UNKNOWN, :, : len(patterns)] = columns == ANY
    return np.packbits(admits, axis=2).view(np.uint64).reshape(SCORED, -1)


@kernel
def _search(admitting: np.ndarray, sequences: Sequences, viable: np.ndarray, found: np.ndarray) -> None:
    """`viable` has the patterns that can still end at each position. A residue rules on the 15 windows that hold it."""
    for protein in range(len(found)):
        residues = sequences.residues[sequences.offsets[protein] : sequences.offsets[protein + 1]]
        viable[: (len(residues) + WIDTH) * _WORDS] = _ALL
        for position in range(len(residues)):
            windows, admitted = viable[position * _WORDS :], admitting[residues[position]]
            for word in range(len(admitted)):
                windows[word] &= admitted[word]
        for word in range(_WORDS):
            anywhere = ~_ALL
            for end in range(WIDTH - 1, len(residues)):
                anywhere |= viable[np.uint64(end * _WORDS + word)]
            found[protein, word] = anywhere
