"""The second stage: widening each column's observed amino acids into a complete substitution group."""

from collections.abc import Callable

import numpy as np

from rmotif.motifs.lattice import aaindex_properties
from rmotif.search.alphabet import ANY

# Takes an array of groups, a bit per amino acid, and returns a superset of each.
Completion = Callable[[np.ndarray], np.ndarray]

MAX_GROUP = 10  # A column that admits more amino acids says nothing, and is written x.


def no_completion(groups: np.ndarray) -> np.ndarray:
    return groups


def fuzzy_lattice(min_correlation: float) -> Completion:
    """The join in the fuzzy concept lattice of AAindex's largest cluster of properties."""
    properties = aaindex_properties()
    return properties.context(properties.largest_cluster(min_correlation)).close


def complete(observed: np.ndarray, completion: Completion, max_group: int = MAX_GROUP) -> np.ndarray:
    """Complete an array of groups. An invariant column stays as it is; an empty or very diverse one becomes x."""
    present = np.zeros(ANY + 1, bool)
    present[observed] = True
    groups = np.flatnonzero(present)
    sizes = np.bitwise_count(groups)
    variable = (sizes > 1) & (sizes <= max_group)
    completed = groups.copy()
    completed[variable] = completion(groups[variable])
    completed[(sizes == 0) | (np.bitwise_count(completed) > max_group)] = ANY
    table = np.zeros(ANY + 1, np.uint32)
    table[groups] = completed
    return table[observed]
