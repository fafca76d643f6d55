"""A rough gapped score around a chain, at a tenth of an alignment's cost: most weak chains are chance.

It reads the family's consensus and the query's own profile, which are in the CPU's cache, as the family's is not.
"""

import numpy as np

from rmotif.kernels.compiler import kernel
from rmotif.kernels.vectors import LANES, even_bytes, filled, larger, largest, load, minus, odd_bytes, plus, shifted
from rmotif.search.alphabet import UNKNOWN
from rmotif.search.banded import GAP_OPEN, sequence_profile

PADDING = 2 * LANES  # Unknown residues at each end of the query, which the band may read.
_AROUND = 64  # Columns on each side of the anchor.


@kernel
def prepare(sequence: np.ndarray, padded: np.ndarray, profile: np.ndarray) -> None:
    padded[:PADDING] = padded[PADDING + len(sequence) : len(sequence) + 2 * PADDING] = UNKNOWN
    for position in range(len(sequence)):
        padded[PADDING + position] = sequence[position]
    sequence_profile(padded[: len(sequence) + 2 * PADDING], profile, np.int64(0))


@kernel
def rough_score(profile: np.ndarray, length: int, consensus: np.ndarray, position: int, diagonal: int) -> int:
    """In 32 diagonals, with a gap moving one diagonal a column, so that no lane waits for its neighbour."""
    even = odd = even_paired = odd_paired = even_gap = odd_gap = highest = zero = filled(0)
    extend, gap = filled(1), filled(GAP_OPEN + 1)
    first, end = max(position - _AROUND, -LANES) + diagonal, min(position + _AROUND, length + LANES) + diagonal
    for column in range(max(first, 0), min(end, len(consensus))):
        gains = load(
            profile, consensus[np.uint64(column)] * (length + 2 * PADDING) + PADDING + column - diagonal - LANES
        )
        from_even, from_odd = (
            larger(minus(even_gap, extend), minus(even_paired, gap)),
            larger(minus(odd_gap, extend), minus(odd_paired, gap)),
        )
        even_gap, odd_gap = larger(from_odd, shifted(from_odd, 1)), larger(from_even, shifted(from_even, -1))
        even_paired, odd_paired = larger(plus(even, even_bytes(gains)), zero), larger(plus(odd, odd_bytes(gains)), zero)
        even, odd = larger(even_paired, even_gap), larger(odd_paired, odd_gap)
        highest = larger(highest, larger(even, odd))
    return largest(highest)
