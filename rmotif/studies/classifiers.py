"""The third stage, as in the 2012 paper: one EC number per protein, from which site groups or motifs it has.

A classifier takes the training proteins' boolean features, their EC numbers and the test proteins' features.
It returns an EC number for each test protein, or "" for none.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.kernels.arrays import offsets_of
from rmotif.rules.matching import Matcher
from rmotif.rules.mining import mine
from rmotif.rules.settings import RuleSettings


def svm(training: np.ndarray, ecs: np.ndarray, test: np.ndarray) -> np.ndarray:
    """Linear, with C = 1, each EC number against the rest."""
    from scipy.sparse import csr_matrix
    from sklearn.svm import LinearSVC

    machine = LinearSVC(dual=False, tol=0.01).fit(csr_matrix(training, dtype=float), ecs)
    return np.asarray(machine.predict(test))


def decision_tree(training: np.ndarray, ecs: np.ndarray, test: np.ndarray) -> np.ndarray:
    """CART on information gain, unpruned, with at least two proteins in a leaf."""
    from sklearn.tree import DecisionTreeClassifier

    tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0)
    return np.asarray(tree.fit(training, ecs).predict(test))


def associative(training: np.ndarray, ecs: np.ndarray, test: np.ndarray) -> np.ndarray:
    """The EC number of the strongest rule that fires, among rules mined with the default settings."""
    transactions = _transactions(training).append_column("ecs", pa.array(ecs[:, None].tolist()))
    matches = Matcher(mine(transactions, RuleSettings())).match(_transactions(test))
    strongest = pc.list_element(matches["rule_keys"], 0).to_numpy()
    order = np.argsort(strongest, kind="stable")
    rows, first = np.unique(matches["row"].to_numpy()[order], return_index=True)
    predicted = np.full(len(test), "", object)
    predicted[rows] = matches["ec"].to_numpy()[order[first]]
    return predicted


def _transactions(features: np.ndarray) -> pa.Table:
    names = pa.array([f"M{column}" for column in range(features.shape[1])], pa.string())
    items = pa.ListArray.from_arrays(
        offsets_of(features.sum(axis=1)).astype(np.int32), names.take(features.nonzero()[1])
    )
    return pa.table({"items": items, "lineage": pa.nulls(len(features), pa.list_(pa.int32()))})
