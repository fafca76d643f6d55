"""Which reference proteins to hide from a model, so that its mistakes on them teach the classifier.

Each fold hides whole clades, some rare EC numbers and a random share. Identical sequences are hidden together.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.calling.lineages import broad_clades, last_taxa
from rmotif.kernels.arrays import sizes_of
from rmotif.training.reference import is_enzyme

FOLDS = 4
_RANDOM_PER_FOLD = 7000
_RARE_EC = 30  # Proteins; a function that is missing from the reference would be a rare one.
_RARE_ECS_HIDDEN = 0.01
_ORGANISMS_PER_CLADE = 6
_PROTEINS_PER_ORGANISM = 5000
_LARGEST_CLADE = 0.6  # Hiding more of the reference than this would leave a model unlike the real one.


class Fold(NamedTuple):
    hidden: np.ndarray  # A mask over the proteins.
    queries: np.ndarray  # The hidden proteins to annotate.
    group: np.ndarray  # Per query: its organism if hidden by clade, -1 if by EC number, else 0.


def folds_of(proteins: pa.Table) -> list[Fold]:
    hashes = proteins["sequence_hash"].to_numpy().astype(np.uint64)
    chance = (hashes % 1_000_003) / 1_000_003
    clade = _deepest(broad_clades(proteins["lineage"]))
    organism = last_taxa(proteins["lineage"])
    clade_fold, ec_fold = _clade_folds(clade), _ec_folds(proteins)
    asked = _like_genomes(proteins["lineage"], clade, organism, chance)
    share = min(_RANDOM_PER_FOLD / len(proteins), 1 / FOLDS)
    folds = []
    for fold in range(FOLDS):
        by_clade = clade_fold == fold
        otherwise = ~by_clade & (((1 - chance) // share == fold) | (ec_fold == fold))
        queries = np.flatnonzero(otherwise | (by_clade & asked))
        hidden = np.isin(hashes, hashes[by_clade | otherwise])
        folds.append(Fold(hidden, queries, np.select([by_clade, ec_fold == fold], [organism, -1])[queries]))
    return folds


def entry_weights(queries: pa.Table, group: np.ndarray) -> np.ndarray:
    """Weights under which having InterPro entries says nothing about being an enzyme.

    Which reference proteins have entries depends on how the reference was gathered, so it must not be learned.
    """
    has_entries, enzyme = sizes_of(queries["interpro"]) > 0, is_enzyme(queries).astype(int)
    place = np.unique(group, return_inverse=True)[1]
    counts = np.zeros((2, place.max() + 1, 2))
    np.add.at(counts, (has_entries.astype(int), place, enzyme), 1)
    # Where a group has no protein of one kind, there is no imbalance to undo.
    rate = np.where(counts.sum(axis=0) > 0, counts[1] / np.maximum(counts.sum(axis=0), 1), 1)
    return np.where(has_entries, rate.min(axis=1)[place] / np.maximum(rate[place, enzyme], 1e-9), 0)


def _deepest(clades: np.ndarray) -> np.ndarray:
    return np.asarray(clades[np.arange(len(clades)), np.maximum((clades > 0).sum(axis=1) - 1, 0)])


def _clade_folds(clade: np.ndarray) -> np.ndarray:
    """Largest first, each clade goes to the emptiest fold."""
    fold_of, filled = np.full(len(clade), -1), np.zeros(FOLDS)
    for taxon, size in Counter(clade[clade > 0].tolist()).most_common():
        if size <= _LARGEST_CLADE * len(clade):
            fold_of[clade == taxon] = filled.argmin()
            filled[filled.argmin()] += size
    return fold_of


def _ec_folds(proteins: pa.Table) -> np.ndarray:
    ecs = pc.list_flatten(proteins["ecs"]).combine_chunks().dictionary_encode()
    number = ecs.indices.to_numpy()
    rare = np.random.default_rng(0).permutation(np.flatnonzero(np.bincount(number) <= _RARE_EC))
    hidden = rare[: min(FOLDS * max(round(_RARE_ECS_HIDDEN * len(rare)), 3), len(rare) // 2)]
    fold_of_ec, fold_of = np.full(len(ecs.dictionary), -1), np.full(len(proteins), -1)
    fold_of_ec[hidden] = np.arange(len(hidden)) % FOLDS
    np.maximum.at(fold_of, np.repeat(np.arange(len(proteins)), sizes_of(proteins["ecs"])), fold_of_ec[number])
    return fold_of


def _like_genomes(lineages: pa.ChunkedArray, clade: np.ndarray, organism: np.ndarray, chance: np.ndarray) -> np.ndarray:
    """The proteins of each clade's best covered organisms, near relatives aside.

    Of other organisms Swiss-Prot holds mostly the conserved proteins, which are far easier than a genome's.
    """
    taxa, example, sizes = np.unique(organism, return_index=True, return_counts=True)
    chosen: dict[int, list[set[int]]] = {}
    asked = np.zeros(len(organism), bool)
    for index in np.argsort(-sizes, kind="stable"):
        earlier = chosen.setdefault(int(clade[example[index]]), [])
        if len(earlier) == _ORGANISMS_PER_CLADE:
            continue
        lineage = set(lineages[int(example[index])].as_py())
        if all(2 * len(lineage & other) <= min(len(lineage), len(other)) for other in earlier):
            earlier.append(lineage)
            asked |= (organism == taxa[index]) & (chance < _PROTEINS_PER_ORGANISM / sizes[index])
    return asked
