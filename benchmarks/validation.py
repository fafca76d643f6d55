"""What each part earns, on held-out organisms of a reference, so that no benchmark protein is used in tuning.

    python -m benchmarks.validation DATABASE

Every row has the default search. Each of training's folds is annotated by a classifier that was fitted, without the
part in question, on the other half of the folds.
"""

import argparse
import warnings
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from sklearn.exceptions import ConvergenceWarning

from rmotif.calling.evidence import EvidenceCollector
from rmotif.calling.features import Scanned
from rmotif.calling.site_checks import lost_sites
from rmotif.kernels.arrays import in_parallel, sizes_of
from rmotif.motifs.completion import no_completion
from rmotif.progress import Progress
from rmotif.store.connection import connect
from rmotif.training.fitting import Examples, fit
from rmotif.training.holdout import Fold, entry_weights, folds_of
from rmotif.training.reference import distinct_proteins, is_enzyme, read_reference
from rmotif.training.settings import TrainingSettings
from rmotif.training.trainer import Trainer, trainer

THRESHOLDS = (0.25, 0.35, 0.5)
_SITE_FEATURES = ("sites", "sites_missed", "active_cut_off")
_WITHHELD = {
    "With entries: sequence alone": ("interpro", "lineage"),
    "With entries: lineage": ("interpro",),
    "With entries: rules": ("lineage",),
    "With entries: rules and lineage": (),
}


class Trial(NamedTuple):
    examples: Examples
    site_lost: np.ndarray
    true_ecs: float


def trial(collector: EvidenceCollector, scan: Scanned, queries: pa.Table, weight: np.ndarray) -> Trial:
    [context], labels = collector.contexts([queries], threads=1), collector.complete.labels
    evidence = collector.complete.extract(scan.of(weight > 0), context.of(weight > 0))
    candidates, truth, names = evidence.candidates, queries["ecs"].to_pylist(), labels.names.to_pylist()
    right = np.array([names[label] in truth[query] for query, label in candidates[["query", "label"]].tolist()])
    lost = lost_sites(collector.library, scan.of(weight > 0), labels.by_family, candidates)
    examples = Examples(evidence.features, right, weight[candidates["query"]])
    return Trial(examples, np.isin(np.arange(len(right)), list(lost)), float(weight @ sizes_of(queries["ecs"])))


def without(queries: pa.Table, *names: str) -> pa.Table:
    for name in names:
        queries = queries.drop_columns(name).append_column(name, pa.nulls(len(queries), queries[name].type))
    return queries


def without_sites(usual: Trial) -> Trial:
    features = {name: values for name, values in usual.examples.features.items() if name not in _SITE_FEATURES}
    return Trial(usual.examples._replace(features=features), np.zeros_like(usual.site_lost), usual.true_ecs)


def trials_of(learner: Trainer, proteins: pa.Table, fold: Fold, decoys: np.ndarray) -> Iterator[tuple[str, Trial]]:
    is_complete = [all("-" not in ec for ec in ecs) for ecs in proteins["ecs"].take(fold.queries).to_pylist()]
    asked = (fold.group > 0) & is_complete
    queries, kept, discovery = proteins.take(fold.queries[asked]), proteins.filter(~fold.hidden), learner.discovery
    distinct, rules = distinct_proteins(kept), learner.entry_rules(kept)
    enzymes, draft = discovery.enzyme_families(distinct.filter(is_enzyme(distinct)))
    suspects = distinct.filter(~is_enzyme(distinct) & np.isin(distinct["sequence_hash"].to_numpy(), decoys))
    usual = discovery.with_decoys(enzymes, draft, suspects.filter(discovery.lookalikes(draft, suspects["sequence"])))
    for name, finishing, tables in (
        ("Default", discovery, usual),
        ("No lattice", replace(discovery, completion=no_completion), usual),
        ("Decoys chosen on the whole reference", discovery, discovery.with_decoys(enzymes, draft, suspects)),
    ):
        collector = EvidenceCollector(finishing.finished(tables)[1], tables.families, rules, {})
        scan = collector.scan(queries)
        alone = trial(collector, scan, without(queries, "interpro", "lineage"), np.ones(len(queries)))
        yield name, alone
        if name == "Default":
            yield "No site checks", without_sites(alone)
            weight = entry_weights(queries, fold.group[asked])
            for given, withheld in _WITHHELD.items():
                yield given, trial(collector, scan, without(queries, *withheld), weight)


def scores(trials: list[Trial]) -> str:
    classifiers = [fit([each.examples for each in trials[1 - half :: 2]]) for half in (0, 1)]
    confidence = np.concatenate(
        [classifiers[at % 2].probabilities(each.examples.features) * ~each.site_lost for at, each in enumerate(trials)]
    )
    order, true_ecs = np.argsort(-confidence), sum(each.true_ecs for each in trials)
    weight = np.concatenate([each.examples.weight for each in trials])[order]
    made, right = np.cumsum(weight), np.cumsum(weight * np.concatenate([each.examples.right for each in trials])[order])
    f1 = 2 * right / (made + true_ecs)
    at_thresholds = [f1[(confidence >= threshold).sum() - 1] for threshold in THRESHOLDS]
    return " | ".join(f"{figure:.4f}" for figure in (*at_thresholds, right[right >= 0.9 * made].max() / true_ecs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("database", type=Path, help="a database with a batch `reference`")
    with connect(parser.parse_args().database) as connection:
        proteins = read_reference(connection, TrainingSettings())
        learner = trainer(connection, TrainingSettings(), None, Progress())
    decoys, trials = learner.motifs(proteins)[2], defaultdict(list)
    for fold in folds_of(proteins):
        for name, made in trials_of(learner, proteins, fold, decoys):
            trials[name].append(made)
    print("| Setting |", *(f"F1 from {threshold} |" for threshold in THRESHOLDS), "Recall at 90% precision |")
    print("|---" * (len(THRESHOLDS) + 2) + "|")
    names = sorted(trials, key=_WITHHELD.__contains__)
    warnings.simplefilter("ignore", ConvergenceWarning)  # `fit` does so too, but threads undo each other's filters.
    for name, row in zip(names, in_parallel(scores, [trials[name] for name in names], 2), strict=True):
        print(f"| {name} | {row} |")


if __name__ == "__main__":
    main()
