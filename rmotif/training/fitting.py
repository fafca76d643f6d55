"""Fits the classifier with scikit-learn, which nothing else needs."""

import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from rmotif.calling.classifier import DEPTH, RULE_OF_THUMB, SPLITS, Classifier, matrix_of
from rmotif.kernels.arrays import in_parallel

# Right examples, and wrong ones, that each part needs. The regression stands in for the network until that has them.
_MIN_FOR_REGRESSION, _MIN_FOR_TREES, _MIN_FOR_NETWORK = 20, 500, 10_000
_TREE_SHARE = 0.55
_NETWORKS, _HIDDEN_UNITS, _EPOCHS = 2, 32, 16
_MOST_FOR_REGRESSION = 60_000
# Most examples are plain to the regression. One that it misses by less than this is kept only by chance, weighted up.
_PLAIN_ERROR, _LEAST_KEPT = 0.1, 0.06

# Better evidence never lowers the trees' verdict, however sparse the examples are there.
_RISING = (
    "score score_per_column score_of_expected pair_score pair_per_column identity best_identity region_covered "
    "motifs_found motif_score groups_fit invariants_fit rival_margin rival_pair_margin decoy_margin decoy_pair_margin "
    "margin pair_margin density_margin votes member_votes rule_strength rule_confidence nearest_identity "
    "reach_covered core_covered kin_alike kin_weaker over_best_rivals over_best_decoys"
)
_FALLING = "region_cut_off too_short sites_missed active_cut_off ahead rival_rule"
_DIRECTIONS = dict.fromkeys(_RISING.split(), 1) | dict.fromkeys(_FALLING.split(), -1)


class Examples(NamedTuple):
    features: dict[str, np.ndarray]
    right: np.ndarray
    weight: np.ndarray


def fit(parts: list[Examples], threads: int = 1) -> Classifier:
    scarcer = min(sum(int((part.right == right).sum()) for part in parts) for right in (True, False))
    if scarcer < _MIN_FOR_REGRESSION:
        return RULE_OF_THUMB
    names = tuple(parts[0].features)
    with threadpool_limits(1), warnings.catch_warnings():  # Sums in a fixed order: one model for any thread count.
        warnings.simplefilter("ignore", ConvergenceWarning)  # The networks are stopped early on purpose.
        share = _MOST_FOR_REGRESSION / sum(len(part.right) for part in parts)
        rows, right, weight = _sample(parts, names, lambda part: np.full(len(part.right), min(share, 1)))
        mean, spread = rows.mean(axis=0, dtype=float), np.maximum(rows.std(axis=0, dtype=float), 0.1)
        regression = LogisticRegression(C=0.1, solver="newton-cholesky").fit((rows - mean) / spread, right, weight)
        weights = regression.coef_[0] / spread
        linear = Classifier(names, float(regression.intercept_[0] - weights @ mean), weights)
        if scarcer < _MIN_FOR_TREES:
            return linear

        def chance(part: Examples) -> np.ndarray:
            error = np.abs(linear.probabilities(part.features) - part.right)
            return np.clip(error / _PLAIN_ERROR, _LEAST_KEPT if scarcer >= _MIN_FOR_NETWORK else 1, 1)

        rows, right, weight = _sample(parts, names, chance)
        bounds = np.quantile(rows, (0.0005, 0.9995), axis=0)

        def fit_part(seed: int | None) -> Any:
            if seed is None:
                with threadpool_limits(1, "openmp"):  # OpenMP's limit is per thread.
                    return fit_trees(rows, right, weight, [_DIRECTIONS.get(name, 0) for name in names])
            return fit_network(((rows.clip(*bounds) - mean) / spread).astype(np.float32), right, weight, seed)

        trees, *networks = in_parallel(
            fit_part, [None, *range(_NETWORKS * (scarcer >= _MIN_FOR_NETWORK))], min(threads, 2)
        )
    baseline, split_feature, split_threshold, leaves = tree_arrays(trees)
    arrays, rest = (split_feature, split_threshold, _TREE_SHARE * leaves), 1 - _TREE_SHARE
    if not networks:
        return Classifier(names, _TREE_SHARE * baseline + rest * linear.intercept, rest * weights, *arrays)
    intercept, hidden, output = network_arrays(networks, mean, spread)
    return Classifier(
        names, _TREE_SHARE * baseline + rest * intercept, 0 * weights, *arrays, hidden, rest * output, bounds
    )


def _sample(
    parts: list[Examples], names: tuple[str, ...], chance: Callable[[Examples], np.ndarray]
) -> tuple[np.ndarray, ...]:
    """The rows, truths and weights of examples drawn by their chances, weighted to stand for all."""
    random, drawn = np.random.default_rng(0), []
    for part in parts:
        chances = chance(part)
        kept = random.random(len(chances)) < chances
        drawn.append((matrix_of(part.features, names).T[kept], part.right[kept], (part.weight / chances)[kept]))
    return tuple(map(np.concatenate, zip(*drawn, strict=True)))


def fit_network(rows: np.ndarray, right: np.ndarray, weight: np.ndarray, seed: int) -> MLPClassifier:
    """Its last epochs take small steps: with large ones, how sure it ends up is a matter of the last few batches."""
    network = MLPClassifier((_HIDDEN_UNITS,), alpha=0.3, batch_size=512, random_state=seed, warm_start=True)
    for epochs, step in ((_EPOCHS, 0.003), (_EPOCHS // 4, 0.0003)):
        network.set_params(max_iter=epochs, learning_rate_init=step).fit(rows, right, sample_weight=weight)
    return network


def network_arrays(
    networks: list[MLPClassifier], mean: np.ndarray, spread: np.ndarray
) -> tuple[float, np.ndarray, np.ndarray]:
    """The intercept, hidden weights and output weights of the networks' mean, on features that are not standardised."""
    hidden = np.hstack([network.coefs_[0] for network in networks]) / spread[:, None]
    biases = np.concatenate([network.intercepts_[0] for network in networks]) - mean @ hidden
    output = np.concatenate([network.coefs_[1][:, 0] for network in networks]) / len(networks)
    return float(np.mean([network.intercepts_[1] for network in networks])), np.vstack((hidden, biases)), output


def fit_trees(
    rows: np.ndarray, right: np.ndarray, weight: np.ndarray, directions: list[int]
) -> HistGradientBoostingClassifier:
    return HistGradientBoostingClassifier(
        max_iter=300,
        learning_rate=0.07,
        max_depth=DEPTH,
        max_leaf_nodes=24,
        min_samples_leaf=40,
        l2_regularization=5,
        max_features=0.25,
        max_bins=63,
        monotonic_cst=directions,
        early_stopping=False,
        random_state=0,
    ).fit(rows, right, weight)


def tree_arrays(trees: HistGradientBoostingClassifier) -> tuple[float, np.ndarray, np.ndarray, np.ndarray]:
    """The baseline, and the trees as Classifier keeps them. A leaf above the last level is repeated below itself."""
    features, thresholds, leaves = [], [], []
    for (predictor,) in trees._predictors:
        level = predictor.nodes[:1]
        for _ in range(DEPTH):
            features.append(level["feature_idx"])
            thresholds.append(level["num_threshold"])
            children = predictor.nodes[np.column_stack((level["left"], level["right"])).ravel()]
            level = np.where(np.repeat(level["is_leaf"], 2), np.repeat(level, 2), children)
        leaves.append(level["value"])
    return (
        float(trees._baseline_prediction.item()),
        np.concatenate(features).reshape(-1, SPLITS),
        np.concatenate(thresholds).reshape(-1, SPLITS),
        np.array(leaves),
    )
