"""The completions that the 2012 paper compares with the fuzzy lattice."""

import numpy as np

from rmotif.motifs.completion import Completion
from rmotif.motifs.lattice import FuzzyContext, aaindex_properties
from rmotif.search.alphabet import AMINO_ACIDS, STANDARD

_BITS = 1 << np.arange(STANDARD)


def similarity(matrix: str) -> Completion:
    """Admits each amino acid that is as similar to some member as the two least similar members are to each other."""
    from Bio.Align import substitution_matrices

    published = substitution_matrices.load(matrix)
    scores = np.array([[published[left][right] for right in AMINO_ACIDS] for left in AMINO_ACIDS], np.int8)

    def complete(groups: np.ndarray) -> np.ndarray:
        members = groups[:, None] & _BITS != 0
        lowest = np.where(members[:, :, None] & members[:, None, :], scores, scores.max()).min(axis=(1, 2))
        best = np.where(members[:, :, None], scores, scores.min()).max(axis=1)
        return np.asarray((best >= lowest[:, None]) @ _BITS, groups.dtype)

    return complete


def binary_lattice(min_correlation: float) -> Completion:
    """The join in the ordinary concept lattice of the fuzzy lattice's properties, each cut at half its range."""
    properties = aaindex_properties()
    degrees = properties.context(properties.largest_cluster(min_correlation)).degrees
    return FuzzyContext((degrees >= 0.5).astype(float)).close
