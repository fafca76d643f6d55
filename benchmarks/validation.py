"""Compares training settings on held-out organisms of a reference, so that no benchmark protein is used in tuning.

    python -m benchmarks.validation DATABASE

Each of training's folds is annotated by a classifier fitted on the other half of the folds.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from rmotif.calling.evidence import EvidenceCollector
from rmotif.kernels.arrays import sizes_of
from rmotif.progress import Progress
from rmotif.store.connection import connect
from rmotif.training.fitting import Examples, fit, pooled
from rmotif.training.holdout import entry_weights, folds_of
from rmotif.training.reference import distinct_proteins, is_enzyme, read_reference
from rmotif.training.settings import TrainingSettings
from rmotif.training.trainer import trainer

DEFAULT = TrainingSettings()
COMPLETIONS = {
    "no completion": replace(DEFAULT, property_correlation=None),
    **{f"fuzzy lattice, cut at {cut}": replace(DEFAULT, property_correlation=cut) for cut in (0.9, 0.95, 0.96, 0.97)},
}
RULES = {
    "lineage and rules": DEFAULT,
    "lineage and rules of even one protein": replace(DEFAULT, rules=replace(DEFAULT.rules, min_n=1)),
}


class Trial(NamedTuple):
    examples: Examples
    true_ecs: float


def trial(collector: EvidenceCollector, queries: pa.Table, weight: np.ndarray) -> Trial:
    scan = collector.scan(queries)
    [context] = collector.contexts([queries], threads=2)
    evidence = collector.complete.extract(scan, context)
    truth, names = queries["ecs"].to_pylist(), collector.complete.labels.names.to_pylist()
    pairs = evidence.candidates[["query", "label"]].tolist()
    right = np.array([names[label] in truth[query] for query, label in pairs])
    examples = Examples(evidence.features, right, weight[evidence.candidates["query"]])
    return Trial(examples, float(weight @ sizes_of(queries["ecs"])))


def without(queries: pa.Table, *names: str) -> pa.Table:
    for name in names:
        queries = queries.drop_columns(name).append_column(name, pa.nulls(len(queries), queries[name].type))
    return queries


def run(database: Path) -> dict[str, list[Trial]]:
    with connect(database) as connection:
        proteins = read_reference(connection, DEFAULT)
        usual = trainer(connection, DEFAULT, None, Progress())
        variants = {name: trainer(connection, each, None, Progress()) for name, each in (COMPLETIONS | RULES).items()}
    decoys, trials = usual.motifs(proteins)[2], defaultdict(list)
    for fold in folds_of(proteins):
        kept = proteins.filter(~fold.hidden)
        is_complete = [all("-" not in ec for ec in ecs) for ecs in proteins["ecs"].take(fold.queries).to_pylist()]
        asked = (fold.group > 0) & is_complete
        queries = proteins.take(fold.queries[asked])
        weight = entry_weights(queries, fold.group[asked])
        informed, weight = queries.filter(weight > 0), weight[weight > 0]

        distinct = distinct_proteins(kept)
        enzymes = usual.discovery.enzyme_families(distinct.filter(is_enzyme(distinct)))[0]
        lookalikes = distinct.filter(~is_enzyme(distinct) & np.isin(distinct["sequence_hash"].to_numpy(), decoys))
        for name in COMPLETIONS:
            motifs, library = variants[name].discovery.with_decoys(enzymes, lookalikes)
            collector = EvidenceCollector(library, motifs.families, usual.entry_rules(kept[:0]), {})
            trials[name].append(trial(collector, without(queries, "interpro", "lineage"), np.ones(len(queries))))
            if COMPLETIONS[name] != DEFAULT:
                continue
            trials["sequence alone"].append(trial(collector, without(informed, "interpro", "lineage"), weight))
            trials["lineage"].append(trial(collector, without(informed, "interpro"), weight))
            for variant in RULES:
                rules = variants[variant].entry_rules(kept)
                trials[variant].append(trial(EvidenceCollector(library, motifs.families, rules, {}), informed, weight))
    return trials


def scores(trials: list[Trial]) -> str:
    halves = [pooled([each.examples for each in trials[half::2]]) for half in (0, 1)]
    confidence = np.concatenate([fit([halves[1 - half]]).probabilities(halves[half].features) for half in (0, 1)])
    everything, true_ecs, order = pooled(halves), sum(each.true_ecs for each in trials), np.argsort(-confidence)
    made, right = np.cumsum(everything.weight[order]), np.cumsum((everything.weight * everything.right)[order])
    f1 = 2 * right / (made + true_ecs)
    at_thresholds = [f1[(confidence >= threshold).sum() - 1] for threshold in (0.3, 0.4, 0.5)]
    return " | ".join(f"{figure:.4f}" for figure in (*at_thresholds, right[right >= 0.9 * made].max() / true_ecs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("database", type=Path, help="a database with a batch `reference`")
    trials = run(parser.parse_args().database)
    print("| Setting | F1 from 0.3 | from 0.4 | from 0.5 | Recall at 90% precision |\n|---|---|---|---|---|")
    for name in (*COMPLETIONS, "sequence alone", "lineage", *RULES):
        print(f"| {name} | {scores(trials[name])} |", flush=True)


if __name__ == "__main__":
    main()
