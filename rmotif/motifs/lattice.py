"""The fuzzy concept lattice of amino acids and a cluster of their AAindex properties.

An extent is a set of amino acids, as a bit each. An intent gives every property a degree from 0 to 1.
A context of zeros and ones gives the ordinary, binary lattice.
"""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from rmotif.search.alphabet import AMINO_ACIDS, STANDARD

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


@dataclass(frozen=True)
class Properties:
    ids: tuple[str, ...]
    values: np.ndarray  # One row per amino acid, one column per property.

    def context(self, ids: list[str]) -> FuzzyContext:
        return FuzzyContext.scaled(self.values[:, [self.ids.index(name) for name in ids]])

    def spanning_tree(self) -> list[tuple[int, int, float]]:
        """The edges, with their |r|, of the tree that links the properties by their strongest correlations."""
        from scipy.sparse.csgraph import minimum_spanning_tree

        strength = np.abs(np.corrcoef(self.values.T)).round(12)
        tree = minimum_spanning_tree(np.triu(2 - strength, 1)).tocoo()  # 2, since a distance of 0 means no edge.
        return [(int(i), int(j), float(strength[i, j])) for i, j in zip(tree.row, tree.col, strict=True)]

    def largest_cluster(self, min_correlation: float) -> list[str]:
        """The largest piece of the spanning tree that is left when its weaker edges are cut."""
        piece = np.arange(len(self.ids))
        for left, right, strength in self.spanning_tree():
            if strength >= min_correlation:
                piece[piece == piece[right]] = piece[left]
        return [self.ids[index] for index in np.flatnonzero(piece == np.bincount(piece).argmax())]

    def table(self, selected: list[str]) -> pa.Table:
        """As the `aaindex` relation."""
        ids = np.repeat(self.ids, STANDARD)
        return pa.table(
            {
                "property_id": ids,
                "amino_acid": list(AMINO_ACIDS) * len(self.ids),
                "value": self.values.T.ravel(),
                "selected": np.isin(ids, selected),
            }
        )


@cache
def aaindex_properties() -> Properties:
    """The properties that have a value for every amino acid."""
    from aaindex import aaindex1

    ids = np.array(sorted(aaindex1.record_codes()))
    records = [aaindex1[name]["values"] for name in ids.tolist()]
    values = np.array([[record[amino_acid] for record in records] for amino_acid in AMINO_ACIDS], float)
    whole = ~np.isnan(values).any(axis=0)
    return Properties(tuple(ids[whole].tolist()), values[:, whole])
