"""AAindex's amino acid properties, and the choice of those that make up the fuzzy context."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pyarrow as pa

from rmotif.motifs.alphabet import AMINO_ACIDS, STANDARD
from rmotif.motifs.lattice import FuzzyContext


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
