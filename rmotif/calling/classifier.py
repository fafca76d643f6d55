"""Evidence in, probability out: a logistic regression and boosted trees, kept and applied as plain arrays."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from rmotif.kernels.arrays import frozen
from rmotif.kernels.compiler import kernel

DEPTH = 6
SPLITS = 2**DEPTH - 1
_INTERCEPT, _WEIGHT = "intercept", "weight of "
_ROWS_AT_ONCE = 64


@dataclass(frozen=True)
class Classifier:
    """Log-odds are intercept + weights . features + one leaf of each tree.

    Trees are complete, in breadth-first order: node n leads to 2n + 1, or to 2n + 2 above its threshold.
    """

    features: tuple[str, ...]
    intercept: float
    weights: np.ndarray
    split_feature: np.ndarray
    split_threshold: np.ndarray
    leaves: np.ndarray

    def probabilities(self, features: dict[str, np.ndarray]) -> np.ndarray:
        rows = matrix_of(features, self.features)
        log_odds = np.full(len(rows), self.intercept)
        arrays = (self.weights, self.split_feature.astype(np.uint32), self.split_threshold, self.leaves)
        _add_log_odds(rows, *map(frozen, arrays), np.empty(_ROWS_AT_ONCE, np.uint32), log_odds)
        return np.asarray(1 / (1 + np.exp(-np.clip(log_odds, -30, 30))))

    def table(self) -> pa.Table:
        """As the classifier_arrays table. The weights' rows also say which feature has which number."""
        arrays = {
            _INTERCEPT: [self.intercept],
            **{_WEIGHT + name: [number, self.weights[number]] for number, name in enumerate(self.features)},
            **{name: getattr(self, name).ravel() for name in ("split_feature", "split_threshold", "leaves")},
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
            arrays["split_feature"].reshape(-1, SPLITS),
            arrays["split_threshold"].reshape(-1, SPLITS),
            arrays["leaves"].reshape(-1, SPLITS + 1),
        )


def matrix_of(features: dict[str, np.ndarray], names: tuple[str, ...]) -> np.ndarray:
    return np.ascontiguousarray(np.array([features[name] for name in names], np.float32).T)


@kernel
def _add_log_odds(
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
