"""The experiment of the 2012 paper on reactive motifs, with the associative classifier and the product's model."""

from collections import defaultdict
from functools import partial

import numpy as np
import pyarrow as pa

from rmotif.errors import RmotifError
from rmotif.kernels.arrays import in_parallel, sizes_of
from rmotif.progress import Progress
from rmotif.store.connection import Connection, scratch
from rmotif.store.statements import statement
from rmotif.studies import motif_tables as tables
from rmotif.studies import paper_2012 as paper
from rmotif.studies.held_out import calls_after_learning, folds_of
from rmotif.studies.motif_trials import Outcome, ec_of, methods, try_method
from rmotif.studies.paper_blocks import site_blocks
from rmotif.studies.results import Study
from rmotif.training.reference import is_enzyme, read_reference, require_enzymes
from rmotif.training.settings import TrainingSettings

_MIN_ENZYMES_PER_EC = 10
_NON_ENZYMES = 4500
# The product's cut of the spanning tree. Were it to do without the lattice, all properties would be one cluster.
_PROPERTY_CORRELATION = TrainingSettings().property_correlation or 0.0


def study_motifs(connection: Connection, folds: int, seed: int, threads: int, progress: Progress) -> Study:
    proteins = subset(read_reference(connection, TrainingSettings()), seed)
    fold_of = folds_of(proteins, folds, seed)
    compared = methods(_PROPERTY_CORRELATION)
    outcomes, called, given, site_groups = defaultdict(list), [], [], []
    for fold in range(folds):
        training, test = proteins.filter(fold_of != fold), proteins.filter(fold_of == fold)
        enzymes = training.filter(is_enzyme(training))
        _require_sites(enzymes)
        with progress.task(f"Fold {fold + 1} of {folds}: the paper's methods"):
            blocks = site_blocks(enzymes, threads)
            tried = in_parallel(partial(try_method, blocks=blocks, training=enzymes, test=test), compared, threads)
        for method, outcome in zip(compared, tried, strict=True):
            outcomes[method.name].append(outcome)
        called.append(_own_predictions(connection, training, test, threads, progress))
        given.append(ec_of(test))
        site_groups.append(len(set(blocks.site_group)))

    pooled = {name: Outcome.pooled(parts) for name, parts in outcomes.items()}
    answers = np.concatenate(given)
    notes = [
        f"{folds}-fold cross-validation with seed {seed}; motifs are learned inside each training fold.",
        f"Both lattices use the largest cluster of AAindex properties at a correlation of {_PROPERTY_CORRELATION}.",
        "Precision, recall and F are averages over EC numbers, weighted by their numbers of enzymes.",
    ]
    if is_enzyme(proteins).sum() < paper.ENZYMES / 2:
        notes.append("With far fewer suitable enzymes than the paper had, the figures are not comparable.")
    return Study(
        "Reactive motifs (Kangkachit and Waiyamai 2012): ours, with the paper's figure in brackets",
        notes,
        [
            tables.data_set(proteins, round(np.mean(site_groups))),
            *tables.table_1(pooled, answers),
            tables.other_classifiers(pooled[paper.FUZZY], np.concatenate(called), answers),
            tables.findings(pooled, answers),
        ],
    )


def subset(reference: pa.Table, seed: int) -> pa.Table:
    """The proteins that sql/studies/motifs/subset.sql draws."""
    require_enzymes(reference)
    facts = {"place": np.arange(len(reference)), "site_count": sizes_of(reference["sites"])}
    limits = {"min_enzymes": _MIN_ENZYMES_PER_EC, "ecs": paper.ECS, "enzymes": paper.ENZYMES}
    with scratch() as connection:
        connection.register("proteins", pa.table(facts | {name: reference[name] for name in ("ecs", "sequence_hash")}))
        parameters = limits | {"seed": seed, "non_enzymes": _NON_ENZYMES}
        drawn = connection.sql(statement("studies/motifs/subset"), params=parameters).to_arrow_table()
    return reference.take(drawn["place"])


def _require_sites(enzymes: pa.Table) -> None:
    if len(set(ec_of(enzymes))) < 2 or not sizes_of(enzymes["sites"]).any():
        raise RmotifError(
            f"The reference is too small for this study, which needs several EC numbers with {_MIN_ENZYMES_PER_EC} "
            "enzymes each, some with active or binding sites. Load Swiss-Prot entries as the batch `reference`."
        )


def _own_predictions(
    connection: Connection, training: pa.Table, test: pa.Table, threads: int, progress: Progress
) -> np.ndarray:
    """Each test protein's most confident complete EC number, or "". Like the others, this sees sequences alone."""
    (calls,) = calls_after_learning(connection, _without_entries(training), [_without_entries(test)], threads, progress)
    predicted = np.full(len(test), "", object)
    for call in reversed(calls.select(["row", "ec", "status"]).to_pylist()):
        if call["status"] == "called":
            predicted[call["row"]] = call["ec"]
    return predicted


def _without_entries(proteins: pa.Table) -> pa.Table:
    none = pa.repeat(pa.scalar([], proteins["interpro"].type), len(proteins))
    return proteins.drop_columns("interpro").append_column("interpro", none)
