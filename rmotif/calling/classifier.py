"""Evidence in, probability out: boosted trees and a small neural network, kept and applied as plain arrays."""

from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
import pyarrow as pa

from rmotif.kernels.arrays import frozen
from rmotif.kernels.compiler import kernel

DEPTH = 6
SPLITS = 2**DEPTH - 1
_INTERCEPT, _WEIGHT = "intercept", "weight of "
_ARRAYS = ("split_feature", "split_threshold", "leaves", "hidden_weights", "output_weights", "bounds")
_ROWS_AT_ONCE = 64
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
        rows = matrix_of(features, self.features)
        log_odds = np.full(len(rows), self.intercept)
        _add_trees(rows, *self._trees, np.empty(_ROWS_AT_ONCE, np.uint32), log_odds)
        _add_network(rows, *self._network, np.empty(len(self.output_weights), np.float32), log_odds)
        return np.asarray((1 if self.is_fitted else _MOST_UNFITTED) / (1 + np.exp(-np.clip(log_odds, -30, 30))))

    @cached_property
    def _trees(self) -> list[np.ndarray]:
        splits = self.split_feature.astype(np.uint32).reshape(-1, SPLITS), self.split_threshold.reshape(-1, SPLITS)
        return [*map(frozen, (self.weights, *splits, self.leaves.reshape(-1, SPLITS + 1)))]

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
    return np.ascontiguousarray(np.array([features[name] for name in names], np.float32).T)


@kernel
def _add_trees(
    rows: np.ndarray,
    weights: np.ndarray,
    split_feature: np.ndarray,
    split_threshold: np.ndarray,
    leaves: np.ndarray,
    nodes: np.ndarray,
    log_odds: np.ndarray,
) -> None:
    for first in range(0, len(rows), len(nodes)):
        some, totals = rows[first : first + len(nodes)], log_odds[first:]
        for row in range(len(some)):
            for feature in range(len(weights)):
                totals[row] += weights[feature] * some[row, feature]
        # Level by level over many rows, so that no step waits for the one before it.
        for tree in range(len(leaves)):
            features, thresholds = split_feature[tree], split_threshold[tree]
            nodes[:] = 0
            for _ in range(DEPTH):
                for row in range(len(some)):
                    node = nodes[row]
                    nodes[row] = 2 * node + 1 + (some[row, features[node]] > thresholds[node])
            for row in range(len(some)):
                totals[row] += leaves[tree, nodes[row] - SPLITS]


@kernel
def _add_network(
    rows: np.ndarray,
    hidden: np.ndarray,
    output: np.ndarray,
    bounds: np.ndarray,
    units: np.ndarray,
    log_odds: np.ndarray,
) -> None:
    """Not a matrix product, whose rounding would depend on the other rows."""
    for row in range(len(rows) if len(units) else 0):
        for unit in range(len(units)):
            units[unit] = hidden[len(hidden) - 1, unit]
        for feature in range(len(hidden) - 1):
            value, weights = min(max(rows[row, feature], bounds[0, feature]), bounds[1, feature]), hidden[feature]
            for unit in range(len(units)):
                units[unit] += value * weights[unit]
        total = np.float32(0)
        for unit in range(len(units)):
            total += max(units[unit], np.float32(0)) * output[unit]
        log_odds[row] += total
