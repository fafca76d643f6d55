"""Fits the classifier with scikit-learn, which nothing else needs."""

from typing import NamedTuple

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from rmotif.calling.classifier import DEPTH, SPLITS, Classifier, matrix_of

_MIN_FOR_REGRESSION = 20  # Right examples, and wrong ones.
_MIN_FOR_TREES = 500
_TREE_SHARE = 0.7

# Better evidence never lowers the trees' verdict, however sparse the examples are there.
_RISING = (
    "score score_per_column score_of_expected pair_score pair_per_column identity best_identity region_covered "
    "motifs_found motif_score groups_fit invariants_fit rival_margin rival_pair_margin decoy_margin decoy_pair_margin "
    "margin pair_margin density_margin votes member_votes rule_strength rule_confidence"
)
_FALLING = "region_cut_off too_short sites_missed ahead rival_rule"
_DIRECTIONS = dict.fromkeys(_RISING.split(), 1) | dict.fromkeys(_FALLING.split(), -1)

_NO_TREES = (np.empty((0, SPLITS)), np.empty((0, SPLITS)), np.empty((0, SPLITS + 1)))

# For a reference too small to fit on: even odds at 35% identity over a whole family that has no rival.
RULE_OF_THUMB = Classifier(
    ("identity", "region_covered", "region_cut_off", "margin", "partial"),
    -10.5,
    np.array([10.0, 5.0, -5.0, 2.0, 0.5]),
    *_NO_TREES,
)


class Examples(NamedTuple):
    features: dict[str, np.ndarray]
    right: np.ndarray
    weight: np.ndarray


def pooled(parts: list[Examples]) -> Examples:
    return Examples(
        {name: np.concatenate([part.features[name] for part in parts]) for name in parts[0].features},
        np.concatenate([part.right for part in parts]),
        np.concatenate([part.weight for part in parts]),
    )


def fit(parts: list[Examples]) -> Classifier:
    scarcer = min(sum(int((part.right == right).sum()) for part in parts) for right in (True, False))
    if scarcer < _MIN_FOR_REGRESSION:
        return RULE_OF_THUMB
    examples = pooled(parts)
    names = tuple(examples.features)
    rows = matrix_of(examples.features, names).astype(float)
    with threadpool_limits(1):  # Sums in a fixed order: the same model for any number of threads.
        mean, spread = rows.mean(axis=0), np.maximum(rows.std(axis=0), 0.1)
        regression = LogisticRegression(C=0.1, solver="newton-cholesky")
        regression.fit((rows - mean) / spread, examples.right, examples.weight)
        weights = regression.coef_[0] / spread
        intercept = float(regression.intercept_[0] - weights @ mean)
        if scarcer < _MIN_FOR_TREES:
            return Classifier(names, intercept, weights, *_NO_TREES)
        trees = fit_trees(rows, examples.right, examples.weight, [_DIRECTIONS.get(name, 0) for name in names])
    baseline, split_feature, split_threshold, leaves = tree_arrays(trees)
    return Classifier(
        names,
        (1 - _TREE_SHARE) * intercept + _TREE_SHARE * baseline,
        (1 - _TREE_SHARE) * weights,
        split_feature,
        split_threshold,
        _TREE_SHARE * leaves,
    )


def fit_trees(
    rows: np.ndarray, right: np.ndarray, weight: np.ndarray, directions: list[int]
) -> HistGradientBoostingClassifier:
    return HistGradientBoostingClassifier(
        max_iter=200,
        learning_rate=0.08,
        max_depth=DEPTH,
        max_leaf_nodes=24,
        min_samples_leaf=40,
        l2_regularization=5,
        max_features=0.3,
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
