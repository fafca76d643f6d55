"""Seed words in a reduced alphabet, whose letters are groups of amino acids that often replace one another."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types

from rmotif.motifs.alphabet import AMINO_ACIDS
from rmotif.motifs.compiled import address, count_bits, instruction, kernel, splat

GROUPS = ("ILVM", "FY", "W", "C", "G", "P", "H", "ST", "A", "DN", "EQ", "KR")
LETTERS = len(GROUPS)
# Unknown residues and the space beyond an end get a letter that matches nothing on the other side.
QUERY_BLANK, FAMILY_BLANK = 14, 15

LETTER_OF = np.full(32, QUERY_BLANK, np.uint8)
LETTER_OF[: len(AMINO_ACIDS)] = [next(i for i, group in enumerate(GROUPS) if a in group) for a in AMINO_ACIDS]

SPAN = 8  # Eight letters fill 32 bits; a seed reads six of them.
SEED_OFFSETS = (0, 1, 3, 4, 5, 7)
WORDS = LETTERS ** len(SEED_OFFSETS)
FLANKS_AT_ONCE = 8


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
    """The seed word's number, or WORDS for one with a blank or too few kinds of letter to mean anything."""
    word = kinds = 0
    for offset in SEED_OFFSETS:
        letter = eight >> 4 * offset & 15
        word = word * LETTERS + letter
        kinds |= 1 << letter
    return word if (kinds >> LETTERS == 0) & (count_bits(kinds) > 2) else WORDS


@kernel
def flanks_of(packed: np.ndarray, position: int) -> np.uint64:
    """The eight letters on each side of the seed at a position."""
    return np.uint64(packed[position]) << np.uint64(32) | np.uint64(packed[position + 2 * SPAN])


@instruction
def matching_flanks(_: Any, flanks: types.Array, first: types.Integer, own: types.Integer, least: types.Integer) -> Any:
    """A bit for each of eight flanks from flanks[first] on that shares at least so many letters with `own`."""

    def generate(context: Any, builder: ir.IRBuilder, _: Any, arguments: Any) -> ir.Value:
        vector = ir.VectorType(ir.IntType(64), FLANKS_AT_ONCE)

        def each(value: ir.Value | int) -> ir.Value:
            return splat(builder, vector, vector.element(value) if isinstance(value, int) else value)

        pointer = builder.bitcast(address(context, builder, flanks, *arguments[:2]), vector.as_pointer())
        differing = builder.xor(builder.load(pointer, align=8), each(arguments[2]))
        for bits in (1, 2):
            differing = builder.or_(differing, builder.lshr(differing, each(bits)))
        same = builder.and_(builder.not_(differing), each(0x1111111111111111))
        signature = ir.FunctionType(vector, [vector])
        count = cgutils.get_or_insert_function(builder.module, signature, f"llvm.ctpop.v{FLANKS_AT_ONCE}i64")
        enough = builder.icmp_signed(">=", builder.call(count, [same]), each(arguments[3]))
        return builder.zext(builder.bitcast(enough, ir.IntType(FLANKS_AT_ONCE)), ir.IntType(64))

    return types.int64(flanks, types.int64, types.uint64, types.int64), generate
