"""Evidence in, probability out: boosted trees and a small neural network, kept and applied as plain arrays."""

from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
import pyarrow as pa

from rmotif.kernels.arrays import frozen, offsets_of
from rmotif.kernels.compiler import kernel
from rmotif.kernels.vectors import count_bits

DEPTH = 6
SPLITS = 2**DEPTH - 1
_INTERCEPT, _WEIGHT = "intercept", "weight of "
_ARRAYS = ("split_feature", "split_threshold", "leaves", "hidden_weights", "output_weights", "bounds")
_ROWS_AT_ONCE = 256
_SPLIT = np.dtype([("feature", np.uint32), ("threshold", np.float32), ("reachable", np.uint64)])
_ALL_LEAVES = np.uint64(2**2**DEPTH - 1)
# Per node, all leaves but those of its left branch.
_REACHABLE = ~np.array(
    [2**half - 1 << first for half in (2**d for d in reversed(range(DEPTH))) for first in range(0, 2**DEPTH, 2 * half)],
    np.uint64,
)
_MOST_UNFITTED = 0.89  # A rule of thumb must not pass for the nine in ten that a genome file asks for.
_none = partial(np.empty, 0)


@dataclass(frozen=True)
class Classifier:
    """Log-odds are intercept + weights . features + one leaf of each tree + output weights . hidden units.

    Trees are complete, in breadth-first order: node n leads to 2n + 1, or to 2n + 2 above its threshold. The hidden
    units are rectified, and see each feature cut to its `bounds`, so that an odd protein cannot carry them away.
    """

    features: tuple[str, ...]
    intercept: float
    weights: np.ndarray
    split_feature: np.ndarray = field(default_factory=_none)
    split_threshold: np.ndarray = field(default_factory=_none)
    leaves: np.ndarray = field(default_factory=_none)
    hidden_weights: np.ndarray = field(default_factory=_none)  # A row per feature, and one of biases.
    output_weights: np.ndarray = field(default_factory=_none)
    bounds: np.ndarray = field(default_factory=_none)  # The lowest value of each feature, then the highest.

    @property
    def is_fitted(self) -> bool:
        return self.features != RULE_OF_THUMB.features

    def probabilities(self, features: dict[str, np.ndarray]) -> np.ndarray:
        columns = matrix_of(features, self.features)
        log_odds = np.full(columns.shape[1], self.intercept)
        _add_trees(columns, *self._trees, np.empty(_ROWS_AT_ONCE, np.uint64), log_odds)
        _add_network(columns, *self._network, np.empty((len(self.features) + 2, _ROWS_AT_ONCE), np.float32), log_odds)
        return np.asarray((1 if self.is_fitted else _MOST_UNFITTED) / (1 + np.exp(-np.clip(log_odds, -30, 30))))

    @cached_property
    def _trees(self) -> list[np.ndarray]:
        """Only the splits that matter, each with a bit for each leaf that a row above its threshold can reach."""
        leaves = self.leaves.reshape(-1, SPLITS + 1)
        matters = np.hstack(
            [np.ptp(leaves.reshape(len(leaves), 2**d, 2 ** (DEPTH - d)), axis=2) > 0 for d in range(DEPTH)]
        )
        kept = matters.ravel()
        splits = np.empty(kept.sum(), _SPLIT)
        exact = self.split_threshold.ravel()[kept]
        nearest = exact.astype(np.float32)
        splits["threshold"] = np.where(nearest > exact, np.nextafter(nearest, -np.inf), nearest)
        splits["feature"], splits["reachable"] = self.split_feature.ravel()[kept], _REACHABLE[matters.nonzero()[1]]
        return [*map(frozen, (self.weights, offsets_of(matters.sum(axis=1)), splits, leaves))]

    @cached_property
    def _network(self) -> list[np.ndarray]:
        arrays = (
            self.hidden_weights.reshape(len(self.features) + 1, -1),
            self.output_weights,
            self.bounds.reshape(2, -1),
        )
        return [frozen(array.astype(np.float32)) for array in arrays]

    def table(self) -> pa.Table:
        """As the classifier_arrays table. The weights' rows also say which feature has which number."""
        arrays = {
            _INTERCEPT: [self.intercept],
            **{_WEIGHT + name: [number, self.weights[number]] for number, name in enumerate(self.features)},
            **{name: getattr(self, name).ravel() for name in _ARRAYS},
        }
        numbers = pa.array([np.asarray(values, float) for values in arrays.values()], pa.list_(pa.float64()))
        return pa.table({"name": list(arrays), "numbers": numbers})

    @classmethod
    def from_table(cls, table: pa.Table) -> "Classifier":
        arrays = {name.as_py(): numbers.values.to_numpy() for name, numbers in zip(*table.columns, strict=True)}
        weights = sorted((*values, name) for name, values in arrays.items() if name.startswith(_WEIGHT))
        return cls(
            tuple(name.removeprefix(_WEIGHT) for *_, name in weights),
            float(arrays[_INTERCEPT][0]),
            np.array([weight for _, weight, _ in weights]),
            *(arrays.get(name, _none()) for name in _ARRAYS),
        )


# For a reference too small to fit on: even odds at 35% identity over a whole family that has no rival.
RULE_OF_THUMB = Classifier(
    ("identity", "region_covered", "region_cut_off", "margin", "partial"), -10.5, np.array([10.0, 5.0, -5.0, 2.0, 0.5])
)


def matrix_of(features: dict[str, np.ndarray], names: tuple[str, ...]) -> np.ndarray:
    """A row per feature."""
    return np.array([features[name] for name in names], np.float32)


@kernel
def _add_trees(
    columns: np.ndarray,
    weights: np.ndarray,
    first_split: np.ndarray,
    splits: np.ndarray,
    leaves: np.ndarray,
    reachable: np.ndarray,
    log_odds: np.ndarray,
) -> None:
    """QuickScorer (Lucchese et al. 2015): each split rules out leaves, for many rows at once. The first left wins."""
    for first in range(0, len(log_odds), _ROWS_AT_ONCE):
        totals = log_odds[first : first + _ROWS_AT_ONCE]
        for feature in range(len(weights)):
            values, weight = columns[feature][first:], weights[feature]
            for row in range(len(totals) if weight else 0):
                totals[row] += weight * values[row]
        for tree in range(len(leaves)):
            for row in range(len(totals)):
                reachable[row] = _ALL_LEAVES
            for split in splits[first_split[tree] : first_split[tree + 1]]:
                values, threshold, above = columns[split.feature][first:], split.threshold, split.reachable
                for row in range(len(totals)):
                    reachable[row] &= above if values[row] > threshold else _ALL_LEAVES
            for row in range(len(totals)):
                totals[row] += leaves[tree, np.uint64(count_bits(~reachable[row] & reachable[row] - np.uint64(1)))]


@kernel
def _add_network(
    columns: np.ndarray,
    hidden: np.ndarray,
    output: np.ndarray,
    bounds: np.ndarray,
    work: np.ndarray,
    log_odds: np.ndarray,
) -> None:
    """Not a matrix product, whose rounding would depend on the other rows."""
    features = len(columns)
    unit_values, sums = work[features], work[features + 1]
    for first in range(0, len(log_odds) if len(output) else 0, _ROWS_AT_ONCE):
        rows = min(len(log_odds) - first, _ROWS_AT_ONCE)
        for feature in range(features):
            values, bounded, low, high = columns[feature][first:], work[feature], bounds[0, feature], bounds[1, feature]
            for row in range(rows):
                bounded[row] = min(max(values[row], low), high)
        sums[:] = 0
        for unit in range(len(output)):
            unit_values[:] = hidden[features, unit]
            for feature in range(features):
                bounded, weight = work[feature], hidden[feature, unit]
                for row in range(rows):
                    unit_values[row] += bounded[row] * weight
            weight = output[unit]
            for row in range(rows):
                sums[row] += max(unit_values[row], np.float32(0)) * weight
        for row in range(rows):
            log_odds[first + row] += sums[row]
