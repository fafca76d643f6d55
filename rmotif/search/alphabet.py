"""Amino acids as small integers, and sequences laid end to end in one array."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from rmotif.kernels.arrays import frozen, offsets_of

AMINO_ACIDS = "ARNDCQEGHILKMFPSTWYV"
STANDARD = len(AMINO_ACIDS)
UNKNOWN = 20  # X, B, Z, J, U and O: neither evidence for a residue nor against it.
GAP = 21
SCORED = STANDARD + 1  # The standard residues and UNKNOWN.
ANY = (1 << STANDARD) - 1  # A substitution group is a bit per amino acid.

CODES = np.full(256, UNKNOWN, np.uint8)
CODES[list(AMINO_ACIDS.encode())] = CODES[list(AMINO_ACIDS.lower().encode())] = np.arange(STANDARD)
CODES[ord("-")] = GAP

# In half bits (Henikoff and Henikoff 1992). Written out because importing Biopython would slow every start.
_BLOSUM62 = """
     4 -1 -2 -2  0 -1 -1  0 -2 -1 -1 -1 -1 -2 -1  1  0 -3 -2  0
    -1  5  0 -2 -3  1  0 -2  0 -3 -2  2 -1 -3 -2 -1 -1 -3 -2 -3
    -2  0  6  1 -3  0  0  0  1 -3 -3  0 -2 -3 -2  1  0 -4 -2 -3
    -2 -2  1  6 -3  0  2 -1 -1 -3 -4 -1 -3 -3 -1  0 -1 -4 -3 -3
     0 -3 -3 -3  9 -3 -4 -3 -3 -1 -1 -3 -1 -2 -3 -1 -1 -2 -2 -1
    -1  1  0  0 -3  5  2 -2  0 -3 -2  1  0 -3 -1  0 -1 -2 -1 -2
    -1  0  0  2 -4  2  5 -2  0 -3 -3  1 -2 -3 -1  0 -1 -3 -2 -2
     0 -2  0 -1 -3 -2 -2  6 -2 -4 -4 -2 -3 -3 -2  0 -2 -2 -3 -3
    -2  0  1 -1 -3  0  0 -2  8 -3 -3 -1 -2 -1 -2 -1 -2 -2  2 -3
    -1 -3 -3 -3 -1 -3 -3 -4 -3  4  2 -3  1  0 -3 -2 -1 -3 -1  3
    -1 -2 -3 -4 -1 -2 -3 -4 -3  2  4 -2  2  0 -3 -2 -1 -2 -1  1
    -1  2  0 -1 -3  1  1 -2 -1 -3 -2  5 -1 -3 -1  0 -1 -3 -2 -2
    -1 -1 -2 -3 -1  0 -2 -3 -2  1  2 -1  5  0 -2 -1 -1 -1 -1  1
    -2 -3 -3 -3 -2 -3 -3 -3 -1  0  0 -3  0  6 -4 -2 -2  1  3 -1
    -1 -2 -2 -1 -3 -1 -1 -2 -2 -3 -3 -1 -2 -4  7 -1 -1 -4 -3 -2
     1 -1  1  0 -1  0  0  0 -1 -2 -2  0 -1 -2 -1  4  1 -3 -2 -2
     0 -1  0 -1 -1 -1 -1 -2 -2 -1 -1 -1 -1 -2 -1  1  5 -2 -2  0
    -3 -3 -4 -4 -2 -2 -3 -2 -2 -3 -2 -3 -1  1 -4 -3 -2 11  2 -3
    -2 -2 -2 -3 -2 -1 -2 -3  2 -1 -1 -2 -1  3 -3 -2 -2  2  7 -1
     0 -3 -3 -3 -1 -2 -2 -3 -3  3  1 -2  1 -1 -2 -2  0 -3 -1  4
"""
BLOSUM62 = np.full((32, 32), -1, np.int8)
BLOSUM62[:STANDARD, :STANDARD] = np.array(_BLOSUM62.split(), np.int8).reshape(STANDARD, STANDARD)
PAIR_SCORES = BLOSUM62.ravel()  # At left << 5 | right.

# Percent of each amino acid in the blocks behind BLOSUM62.
_PERCENT = (7.4, 5.2, 4.5, 5.4, 2.5, 3.4, 5.4, 7.4, 2.6, 6.8, 9.9, 5.8, 2.5, 4.7, 3.9, 5.7, 5.1, 1.3, 3.2, 7.3)
BACKGROUND = (np.array(_PERCENT) / sum(_PERCENT)).astype(np.float32)


class Sequences(NamedTuple):
    residues: np.ndarray
    offsets: np.ndarray


def text_of(strings: pa.Array | pa.ChunkedArray) -> Sequences:
    """The bytes of Arrow strings, uncopied where possible."""
    strings = strings.cast(pa.large_string())
    if isinstance(strings, pa.ChunkedArray):
        strings = strings.chunk(0) if strings.num_chunks == 1 else strings.combine_chunks()
    _, offsets, data = strings.buffers()
    bounds = np.frombuffer(offsets, np.int64)[strings.offset : strings.offset + len(strings) + 1]
    return Sequences(frozen(np.frombuffer(data, np.uint8)[bounds[0] : bounds[-1]]), frozen(bounds - bounds[0]))


def strings_of(text: np.ndarray, sizes: np.ndarray) -> pa.Array:
    """The reverse of `text_of`."""
    return pa.LargeStringArray.from_buffers(len(sizes), pa.py_buffer(offsets_of(sizes)), pa.py_buffer(text))


def encode(strings: pa.Array | pa.ChunkedArray) -> Sequences:
    text = text_of(strings)
    return Sequences(frozen(np.frombuffer(text.residues.tobytes().translate(CODES.tobytes()), np.uint8)), text.offsets)


def group_of(residues: str) -> int:
    return sum(1 << AMINO_ACIDS.index(residue) for residue in set(residues))


def residues_of(group: int) -> str:
    return "".join(sorted(residue for code, residue in enumerate(AMINO_ACIDS) if group >> code & 1))
