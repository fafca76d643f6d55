"""Hides tandem repeats and runs of one residue from the search: unrelated proteins share them."""

import numpy as np

from rmotif.kernels.arrays import frozen
from rmotif.kernels.compiler import kernel
from rmotif.kernels.vectors import BYTES_AT_ONCE, count_equal
from rmotif.search.alphabet import UNKNOWN, Sequences

_LONGEST_PERIOD = 40  # A longer unit can be a domain.
_STEP = BYTES_AT_ONCE // 2
_MIN_REPEATED = 0.44  # The share of a window that recurs one period on. Chance gives 0.06, and collagen a half.


def masked(queries: Sequences) -> Sequences:
    """With an unknown residue for each that a repeat repeats."""
    padded = np.concatenate((queries.residues, np.zeros(BYTES_AT_ONCE, np.uint8)))
    residues = queries.residues.copy()
    _mask(padded, queries.offsets, residues)
    return Sequences(frozen(residues), queries.offsets)


@kernel
def _mask(residues: np.ndarray, offsets: np.ndarray, out: np.ndarray) -> None:
    for query in range(len(offsets) - 1):
        end = offsets[query + 1]
        for start in range(offsets[query], end - _STEP, _STEP):
            most = best = 0
            for period in range(1, min(_LONGEST_PERIOD, end - start - _STEP) + 1):
                repeated = count_equal(residues, start, residues, start + period, end - start - period)
                if repeated > most:
                    most, best = repeated, period
            compared = min(BYTES_AT_ONCE, end - start - best)
            if most >= _MIN_REPEATED * compared:
                for place in range(start, start + compared):
                    if residues[place] == residues[place + best]:
                        out[place] = out[place + best] = UNKNOWN
