"""The fuzzy concept lattice of amino acids and their properties.

An extent is a set of amino acids, as a bit each. An intent gives every property a degree from 0 to 1.
A context of zeros and ones gives the ordinary, binary lattice.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rmotif.motifs.alphabet import STANDARD

_BITS = 1 << np.arange(STANDARD)


class Concept(NamedTuple):
    extent: int
    intent: tuple[float, ...]


@dataclass(frozen=True)
class FuzzyContext:
    degrees: np.ndarray  # One row per amino acid, one column per property.

    @classmethod
    def scaled(cls, values: np.ndarray) -> "FuzzyContext":
        """The context of raw property values, each property scaled to 0-1."""
        low, high = values.min(axis=0), values.max(axis=0)
        return cls((values - low) / np.where(high > low, high - low, 1))

    def intent(self, extent: int) -> np.ndarray:
        """The degree to which all these amino acids have each property."""
        return np.asarray(self.degrees[extent & _BITS != 0].min(axis=0, initial=1.0))

    def extent(self, intent: np.ndarray) -> int:
        """The amino acids that have every property to at least this degree."""
        return int(_BITS[(self.degrees >= intent).all(axis=1)].sum())

    def concept(self, group: int) -> Concept:
        """The smallest concept that holds these amino acids."""
        intent = self.intent(group)
        return Concept(self.extent(intent), tuple(intent))

    def join(self, left: Concept, right: Concept) -> Concept:
        intent = np.minimum(left.intent, right.intent)
        return Concept(self.extent(intent), tuple(intent))

    def meet(self, left: Concept, right: Concept) -> Concept:
        return self.concept(left.extent & right.extent)

    def close(self, groups: np.ndarray) -> np.ndarray:
        """The extent of the join of each group's amino acids, for many non-empty groups at once."""
        closed = np.zeros_like(groups)
        for code, degrees in enumerate(self.degrees):
            # An amino acid reaches a group's minimum on a property if some member has no more of it.
            reaches = np.ones(len(groups), bool)
            for no_higher in np.unique(_BITS @ (self.degrees <= degrees)):
                reaches &= groups & no_higher != 0
            closed[reaches] |= 1 << code
        return closed
