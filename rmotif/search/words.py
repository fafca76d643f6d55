"""Seed words in a reduced alphabet, whose letters are groups of amino acids that often replace one another."""

from __future__ import annotations

from typing import Any

import numpy as np
from llvmlite import ir

from rmotif.kernels.compiler import cgutils, instruction, kernel, types
from rmotif.kernels.vectors import splat, vector_at
from rmotif.search.alphabet import AMINO_ACIDS

GROUPS = ("ILVM", "FY", "W", "C", "G", "P", "H", "ST", "A", "DN", "EQ", "KR")
LETTERS = len(GROUPS)
# Unknown residues and the space beyond an end get a letter that matches nothing on the other side.
QUERY_BLANK, FAMILY_BLANK = 14, 15

LETTER_OF = np.full(32, QUERY_BLANK, np.uint8)
LETTER_OF[: len(AMINO_ACIDS)] = [next(i for i, group in enumerate(GROUPS) if a in group) for a in AMINO_ACIDS]

SPAN = 8  # Letters in a seed, which reads six of them, and in each of its flanks.
SEED_OFFSETS = (0, 1, 3, 4, 5, 7)
WORDS = LETTERS ** len(SEED_OFFSETS)

# A seed's 16 flanking letters are four planes of 16 bits, one for each bit of a letter, so that two flanks differ in
# a letter where any of their planes differ.
PLANES = 4
FLANKS_AT_ONCE = 16
_LOWEST_BITS = np.array([sum((letter >> plane & 1) << 16 * plane for plane in range(PLANES)) for letter in range(16)])
_ONE_FLANK = 0x00FF_00FF_00FF_00FF


@kernel
def find_words(letters: np.ndarray, words: np.ndarray) -> None:
    """The word at each position that has a whole one; WORDS if it has a blank or too few kinds of letter."""
    for position in range(len(letters) - SPAN + 1):
        word, lowest, highest, has_third = 0, np.uint8(FAMILY_BLANK), np.uint8(0), False
        for offset in SEED_OFFSETS:
            letter = letters[np.uint64(position + offset)]
            word, lowest, highest = word * LETTERS + letter, min(lowest, letter), max(highest, letter)
        for offset in SEED_OFFSETS:
            letter = letters[np.uint64(position + offset)]
            has_third |= (letter != lowest) & (letter != highest)
        words[position] = word if has_third & (highest < LETTERS) else WORDS


@kernel
def find_flanks(letters: np.ndarray, blank: int, flanks: np.ndarray) -> None:
    """flanks[SPAN + i] becomes the planes of the eight letters from position i on, for i from -SPAN to len(letters)."""
    eight = _LOWEST_BITS[blank] * 0xFF
    flanks[SPAN + len(letters)] = eight
    for position in range(len(letters) - 1, -SPAN - 1, -1):
        eight = (
            eight << 1 & _ONE_FLANK | _LOWEST_BITS[letters[np.uint64(position)] if position >= 0 else np.uint8(blank)]
        )
        flanks[np.uint64(SPAN + position)] = eight


@kernel
def both_flanks(flanks: np.ndarray, position: int) -> int:
    """The planes of the letters on both sides of the seed at a position."""
    return flanks[np.uint64(position)] << 8 | flanks[np.uint64(position + 2 * SPAN)]


@instruction
def matching_flanks(_: Any, planes: types.Array, first: Any, apart: Any, own: Any, least: Any) -> Any:
    """A bit for each of 16 flanks that shares at least so many letters with `own`.

    Their first planes begin at planes[first], and each further plane lies `apart` places after the one before.
    """

    def generate(context: Any, builder: ir.IRBuilder, _: Any, arguments: Any) -> ir.Value:
        array, place, apart, own, least = arguments
        plane = ir.IntType(16)
        vector = ir.VectorType(plane, FLANKS_AT_ONCE)
        differing = vector(None)
        for number in range(PLANES):
            theirs = vector_at(context, builder, vector, planes, array, place)
            ours = splat(builder, vector, builder.trunc(builder.lshr(own, own.type(16 * number)), plane))
            differing = builder.or_(differing, builder.xor(theirs, ours))
            place = builder.add(place, apart)
        signature = ir.FunctionType(vector, [vector])
        count = cgutils.get_or_insert_function(builder.module, signature, f"llvm.ctpop.v{FLANKS_AT_ONCE}i16")
        allowed = splat(builder, vector, builder.sub(plane(2 * SPAN), builder.trunc(least, plane)))
        enough = builder.icmp_signed("<=", builder.call(count, [differing]), allowed)
        return builder.zext(builder.bitcast(enough, ir.IntType(FLANKS_AT_ONCE)), ir.IntType(64))

    return types.int64(planes, types.int64, types.int64, types.int64, types.int64), generate
