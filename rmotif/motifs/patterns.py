"""Motifs as text, such as x[FILMV]xC, and back."""

import numpy as np
import pyarrow as pa

from rmotif.kernels.compiler import kernel
from rmotif.motifs.blocks import WIDTH
from rmotif.search.alphabet import AMINO_ACIDS, ANY, CODES, Sequences, strings_of, text_of

_ALPHABETICAL = np.frombuffer("".join(sorted(AMINO_ACIDS)).encode(), np.uint8)
_OPEN, _CLOSE, _ANYTHING = b"[]x"


def patterns_of(groups: np.ndarray) -> pa.Array:
    """One pattern per row of substitution groups."""
    members = np.bitwise_count(groups)
    sizes = np.where((groups == ANY) | (members == 1), 1, members + 2).sum(axis=1, dtype=np.int64)
    text = np.empty(sizes.sum(), np.uint8)
    _write(groups.astype(np.uint32).ravel(), text)
    return strings_of(text, sizes)


def groups_of(patterns: pa.Array | pa.ChunkedArray) -> np.ndarray:
    groups = np.zeros((len(patterns), WIDTH), np.uint32)
    _read(text_of(patterns), groups)
    return groups


@kernel
def _write(groups: np.ndarray, text: np.ndarray) -> None:
    place = 0
    for group in groups:
        if group == ANY:
            text[place] = _ANYTHING
            place += 1
            continue
        several = group & (group - 1) != 0
        if several:
            text[place] = _OPEN
            place += 1
        for letter in _ALPHABETICAL:
            if group >> CODES[letter] & 1:
                text[place] = letter
                place += 1
        if several:
            text[place] = _CLOSE
            place += 1


@kernel
def _read(patterns: Sequences, groups: np.ndarray) -> None:
    for motif in range(len(groups)):
        column, inside = 0, False
        for letter in patterns.residues[patterns.offsets[motif] : patterns.offsets[motif + 1]]:
            if letter in (_OPEN, _CLOSE):
                inside = letter == _OPEN
            elif column < WIDTH:
                groups[motif, column] |= ANY if letter == _ANYTHING else 1 << CODES[letter]
            column += not inside
