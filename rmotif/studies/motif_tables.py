"""Lays the motif study's measurements beside the paper's. `given` is each held-out protein's EC number, or ""."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from rmotif.kernels.arrays import sizes_of
from rmotif.studies import paper_2012 as paper
from rmotif.studies.motif_trials import RULES_ON_GROUPS, RULES_ON_MOTIFS, SVM, TREE, Outcome, ec_of, quality
from rmotif.studies.results import Cell, Figure, StudyTable, count, finding, findings_table
from rmotif.training.reference import is_enzyme

Outcomes = Mapping[str, Outcome]

_MEASURES = ("precision", "recall", "F")
_MARGIN = 0.01  # A smaller difference in coverage or F does not count as one.


def data_set(proteins: pa.Table, site_groups: int) -> StudyTable:
    enzymes = proteins.filter(is_enzyme(proteins))
    row: list[Cell] = [
        count(len(enzymes), paper.ENZYMES),
        count(len(set(ec_of(enzymes))), paper.ECS),
        Figure(_share(sizes_of(enzymes["sites"]) > 0), paper.SHARE_WITH_SITES, ".1%"),
        count(site_groups, paper.SITE_GROUPS),
        count(len(proteins) - len(enzymes)),
    ]
    return StudyTable("Data set", ["Enzymes", "EC numbers", "With sites", "Site groups per fold", "Non-enzymes"], [row])


def table_1(outcomes: Outcomes, given: np.ndarray) -> list[StudyTable]:
    coverage: list[list[Cell]] = []
    classified: list[list[Cell]] = []
    for name, published in paper.TABLE_1.items():
        outcome = outcomes[name]
        enzymes, non_enzymes = _shares(outcome.matched, given, published.coverage_percent / 100)
        coverage.append([name, enzymes, _shares(outcome.matched_by_own, given)[0], non_enzymes])
        by_svm = _quality(given, outcome.predicted[SVM], published.svm)
        classified.append([name, *by_svm, *_quality(given, outcome.predicted[TREE], published.tree)])
    return [
        StudyTable(
            "Table 1a. Held-out proteins that a motif matches",
            ["Completion", "Coverage", "By a motif of its own EC", "Non-enzymes matched"],
            coverage,
        ),
        StudyTable(
            "Table 1b. Classification by site groups",
            ["Completion", *(f"{name} {measure}" for name in ("SVM", "Tree") for measure in _MEASURES)],
            classified,
            "The paper's tree is C4.5. Ours is CART: it splits on information gain, not gain ratio, and is not pruned.",
        ),
    ]


def other_classifiers(fuzzy: Outcome, called: np.ndarray, given: np.ndarray) -> StudyTable:
    predictions = {name: fuzzy.predicted[name] for name in (RULES_ON_GROUPS, RULES_ON_MOTIFS)}
    rows: list[list[Cell]] = [
        [name, *_quality(given, predicted), *_shares(predicted != "", given)]
        for name, predicted in (predictions | {"rmotif's model": called}).items()
    ]
    header = ["Classifier", "Precision", "Recall", "F", "Enzymes called", "Non-enzymes called"]
    note = (
        "The rules use the fuzzy lattice's motifs. rmotif's model has its own blocks, and sees non-enzymes in training."
    )
    return StudyTable("Other classifiers", header, rows, note)


def findings(outcomes: Outcomes, given: np.ndarray) -> StudyTable:
    coverage = {name: _share(outcome.matched[given != ""]) for name, outcome in outcomes.items()}
    svm, tree = ({name: quality(given, o.predicted[kind]).f for name, o in outcomes.items()} for kind in (SVM, TREE))
    rivals = [name for name in outcomes if name not in (paper.FUZZY, paper.BASELINE)]

    def beats(figures: Mapping[str, float | None], winners: list[str], losers: list[str]) -> list[tuple]:
        return [(figures[winner], figures[loser]) for winner in winners for loser in losers]

    fuzzy, matrices, baseline = [paper.FUZZY], list(paper.MATRICES), [paper.BASELINE]
    claims = [
        ("The fuzzy lattice covers more than the baseline", beats(coverage, fuzzy, baseline)),
        ("The fuzzy lattice covers more than the other completions", beats(coverage, fuzzy, rivals)),
        ("The fuzzy lattice has a higher F by SVM than the baseline", beats(svm, fuzzy, baseline)),
        ("The fuzzy lattice has a higher F by SVM than the other completions", beats(svm, fuzzy, rivals)),
        ("Similarity covers more than the baseline", beats(coverage, matrices, baseline)),
        ("Similarity has a higher F by SVM than the baseline", beats(svm, matrices, baseline)),
        ("Alignment raises the binary lattice's coverage", beats(coverage, [paper.BINARY_ALIGNED], [paper.BINARY])),
        ("The SVM has a higher F than the tree", [(svm[name], tree[name]) for name in outcomes]),
    ]
    rows = [finding(claim, pairs, lambda more, less: more > less + _MARGIN, "pairs") for claim, pairs in claims]
    return findings_table(rows, f"A difference counts from {_MARGIN} on.")


def _share(flags: np.ndarray) -> float | None:
    return float(flags.mean()) if len(flags) else None


def _shares(flags: np.ndarray, given: np.ndarray, published: float | None = None) -> tuple[Figure, Figure]:
    """Of the enzymes, and of the non-enzymes."""
    return Figure(_share(flags[given != ""]), published, ".1%"), Figure(_share(flags[given == ""]), style=".1%")


def _quality(given: np.ndarray, predicted: np.ndarray, published: paper.Quality | None = None) -> list[Figure]:
    theirs = published or (None, None, None)
    return [Figure(ours, figure, ".3f") for ours, figure in zip(quality(given, predicted), theirs, strict=True)]
