"""Chains of anchors: short ungapped matches that follow one another in both the sequence and the family.

A diagonal is a column minus a sequence position.
"""

import numpy as np

from rmotif.kernels.compiler import kernel

ANCHOR = np.dtype([(name, np.int32) for name in ("position", "diagonal", "score", "earlier", "total", "later")])

_REACH = 24  # Later anchors that are tried as the next in a chain.


@kernel
def chain(anchors: np.ndarray, latest: int) -> int:
    """Find the best collinear chain among the anchors linked by `earlier` from `latest`. Returns its first anchor.

    Each anchor gets the `total` of the best chain that starts at it, and in `later` is linked the other way.
    """
    best, following, current = latest, -1, latest
    while current >= 0:
        anchor = anchors[current]
        anchor.later = following
        anchor.total = anchor.score
        other, reach = following, _REACH
        while other >= 0 and reach:
            anchor.total = max(anchor.total, _joined(anchors, current, other))
            other, reach = anchors[other].later, reach - 1
        if anchor.total >= anchors[best].total:
            best = current
        following, current = current, anchor.earlier
    return best


@kernel
def _joined(anchors: np.ndarray, first: int, second: int) -> int:
    step = anchors[second].position - anchors[first].position
    shift = anchors[second].diagonal - anchors[first].diagonal
    if step <= 0 or step + shift <= 0:
        return 0
    return anchors[first].score + anchors[second].total - (abs(shift) + 6 if shift else 0) // 2


@kernel
def follow(anchors: np.ndarray, first: int, guide: np.ndarray) -> int:
    """Write out the chain that starts at `first`. Returns its length."""
    count, current = 0, first
    while True:
        anchor = anchors[current]
        guide[count, 0], guide[count, 1] = anchor.position, anchor.diagonal
        count += 1
        if anchor.total == anchor.score:
            return count
        other = anchor.later
        while _joined(anchors, current, other) != anchor.total:
            other = anchors[other].later
        current = other
