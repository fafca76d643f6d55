"""The measurements of the motif study: every method's predictions for held-out proteins, and their scores."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.motifs.completion import Completion, complete, fuzzy_lattice, no_completion
from rmotif.search.alphabet import STANDARD
from rmotif.studies import classifiers
from rmotif.studies import paper_2012 as paper
from rmotif.studies.occurrences import occurrences
from rmotif.studies.paper_blocks import SiteBlocks, padded
from rmotif.studies.paper_completions import binary_lattice, similarity

SVM, TREE = "SVM", "Decision tree"
RULES_ON_GROUPS, RULES_ON_MOTIFS = "Associative, on site groups", "Associative, on motifs"


class Method(NamedTuple):
    name: str
    completion: Completion
    aligned: bool = True


@dataclass(frozen=True)
class Outcome:
    """What one method makes of held-out proteins, with a value for each."""

    matched: np.ndarray  # Whether any motif occurs in it,
    matched_by_own: np.ndarray  # and whether one of its own EC number does.
    predicted: dict[str, np.ndarray]  # Per classifier.

    @classmethod
    def pooled(cls, folds: list["Outcome"]) -> "Outcome":
        return cls(
            np.concatenate([fold.matched for fold in folds]),
            np.concatenate([fold.matched_by_own for fold in folds]),
            {name: np.concatenate([fold.predicted[name] for fold in folds]) for name in folds[0].predicted},
        )


def methods(min_correlation: float) -> list[Method]:
    """The nine rows of the paper's table."""
    binary = binary_lattice(min_correlation)
    return [
        Method(paper.BASELINE, no_completion),
        *(Method(matrix, similarity(matrix)) for matrix in paper.MATRICES),
        Method(paper.BINARY, binary, aligned=False),
        Method(paper.BINARY_ALIGNED, binary),
        Method(paper.FUZZY, fuzzy_lattice(min_correlation)),
    ]


def ec_of(proteins: pa.Table) -> np.ndarray:
    """Each protein's one EC number; "" for a non-enzyme."""
    return np.array(pc.binary_join(proteins["ecs"], ";").to_pylist(), object)


def try_method(method: Method, blocks: SiteBlocks, training: pa.Table, test: pa.Table) -> Outcome:
    """`blocks` come from the enzymes in `training`."""
    observed = complete(blocks.aligned_groups if method.aligned else blocks.groups, no_completion)
    # Unlike the product, the paper keeps a group that completion has made very wide.
    groups = complete(observed, method.completion, max_group=STANDARD)
    known, unknown = (occurrences(groups, padded(proteins["sequence"]), 1) for proteins in (training, test))
    by_group = _site_group_features(known, blocks), ec_of(training), _site_group_features(unknown, blocks)
    predicted = {SVM: classifiers.svm(*by_group), TREE: classifiers.decision_tree(*by_group)}
    if method.name == paper.FUZZY:
        predicted[RULES_ON_GROUPS] = classifiers.associative(*by_group)
        predicted[RULES_ON_MOTIFS] = classifiers.associative(known, ec_of(training), unknown)
    is_own = ec_of(test).astype(str)[:, None] == np.array(blocks.ec)
    return Outcome(np.any(unknown, axis=1), np.any(unknown & is_own, axis=1), predicted)


def quality(given: np.ndarray, predicted: np.ndarray) -> paper.Quality:
    """Over the enzymes: each EC number's precision, recall and F, averaged by its number of proteins."""
    from sklearn.metrics import precision_recall_fscore_support

    given, predicted = given[given != ""].astype(str), predicted[given != ""].astype(str)
    averages = precision_recall_fscore_support(
        given, predicted, labels=np.unique(given), average="weighted", zero_division=0
    )
    return paper.Quality(*map(float, averages[:3]))


def _site_group_features(found: np.ndarray, blocks: SiteBlocks) -> np.ndarray:
    """A protein has a site group if any motif of that group occurs in it."""
    names, group_of = np.unique(blocks.site_group, return_inverse=True)
    features = np.zeros((len(found), len(names)), bool)
    proteins, motifs = found.nonzero()
    features[proteins, group_of[motifs]] = True
    return features
