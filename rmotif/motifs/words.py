"""Seed words in a reduced alphabet, whose letters are groups of amino acids that often replace one another."""

import numpy as np

from rmotif.motifs.alphabet import AMINO_ACIDS
from rmotif.motifs.compiled import count_bits, kernel

GROUPS = ("ILVM", "FY", "W", "C", "G", "P", "H", "ST", "A", "DN", "EQ", "KR")
LETTERS = len(GROUPS)
# Unknown residues and the space beyond an end get a letter that matches nothing on the other side.
QUERY_BLANK, FAMILY_BLANK = 14, 15

LETTER_OF = np.full(32, QUERY_BLANK, np.uint8)
LETTER_OF[: len(AMINO_ACIDS)] = [next(i for i, group in enumerate(GROUPS) if a in group) for a in AMINO_ACIDS]

SPAN = 8  # Eight letters fill 32 bits; a seed reads six of them.
SEED_OFFSETS = (0, 1, 3, 4, 5, 7)
WORDS = LETTERS ** len(SEED_OFFSETS)


@kernel
def pack(letters: np.ndarray, blank: int, packed: np.ndarray) -> None:
    """packed[SPAN + i] becomes the eight letters from position i on, for i from -SPAN to len(letters)."""
    eight = blank * 0x11111111
    packed[SPAN + len(letters)] = eight
    for position in range(len(letters) - 1, -SPAN - 1, -1):
        eight = (eight << 4 | (letters[position] if position >= 0 else blank)) & 0xFFFFFFFF
        packed[SPAN + position] = eight


@kernel
def word_of(eight: int) -> int:
    """The seed word's number, or -1 for one with a blank or too few kinds of letter to mean anything."""
    word = kinds = 0
    for offset in SEED_OFFSETS:
        letter = eight >> 4 * offset & 15
        word = word * LETTERS + letter
        kinds |= 1 << letter
    return word if kinds >> LETTERS == 0 and count_bits(kinds) > 2 else -1


@kernel
def flanks_of(packed: np.ndarray, position: int) -> np.uint64:
    """The eight letters on each side of the seed at a position."""
    return np.uint64(packed[position]) << np.uint64(32) | np.uint64(packed[position + 2 * SPAN])


@kernel
def flank_matches(left: np.uint64, right: np.uint64) -> int:
    differing = left ^ right
    differing |= differing >> np.uint64(1)
    differing |= differing >> np.uint64(2)
    return count_bits(~differing & np.uint64(0x1111111111111111))
