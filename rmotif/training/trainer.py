"""Learns a model: motifs and rules from all of the reference, and a classifier from how they fare on hidden parts."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from rmotif.calling.annotator import parts_of
from rmotif.calling.evidence import EvidenceCollector
from rmotif.calling.model import Model, new_model
from rmotif.kernels.arrays import in_parallel, sizes_of
from rmotif.motifs.completion import fuzzy_lattice, no_completion
from rmotif.motifs.discovery import Discovery
from rmotif.motifs.lattice import aaindex_properties
from rmotif.motifs.library import Library, MotifTables
from rmotif.progress import Progress
from rmotif.resources import granted_threads
from rmotif.rules.mining import Vocabulary, mine, read_vocabulary
from rmotif.rules.rule_set import RuleSet
from rmotif.schemas import TRANSACTIONS
from rmotif.search.alphabet import encode
from rmotif.search.scan import scan
from rmotif.search.sensitivity import FAST
from rmotif.store.connection import Connection
from rmotif.training.examples import examples_of
from rmotif.training.fitting import Examples, fit
from rmotif.training.holdout import Fold, folds_of
from rmotif.training.items import FAMILIES_ITEMISED, items_of
from rmotif.training.reference import distinct_proteins, is_enzyme, require_enzymes
from rmotif.training.settings import TrainingSettings

_ITEMS = FAST._replace(depth=FAMILIES_ITEMISED, trailing=(0.35, 0.6))  # Weaker rivals give items too.


class Learned(NamedTuple):
    model: Model
    transactions: pa.Table  # What the rules were mined from, a row per protein.
    calibrated: bool
    clades_held_out: bool  # Without, confidences are too high for a distant organism.


def trainer(connection: Connection, settings: TrainingSettings, threads: int | None, progress: Progress) -> "Trainer":
    cut = settings.property_correlation
    discovery = Discovery(no_completion if cut is None else fuzzy_lattice(cut), threads or granted_threads())
    return Trainer(settings, discovery, read_vocabulary(connection), progress)


@dataclass(frozen=True)
class Trainer:
    settings: TrainingSettings
    discovery: Discovery
    vocabulary: Vocabulary
    progress: Progress

    def train(self, proteins: pa.Table) -> Learned:
        require_enzymes(proteins)
        with self.progress.task("Finding families and motifs"):
            motifs, library, decoys = self.motifs(proteins)
        with self.progress.task("Mining rules"):
            transactions = self.transactions(proteins, motifs, library)
            del library  # Quick to rebuild, and as large as each fold's own.
            _release_memory()
            rules = mine(transactions, self.settings.rules, self.vocabulary, self.discovery.threads)
        folds, examples = folds_of(proteins), []
        with self.progress.task("Testing on held-out proteins", len(folds)) as advance:
            for fold in folds:
                _release_memory()
                examples += self.examples(proteins, fold, decoys)
                advance(1)
        with self.progress.task("Fitting the classifier"):
            classifier = fit(examples, self.discovery.threads)
        properties, cut = aaindex_properties(), self.settings.property_correlation
        aaindex = properties.table([] if cut is None else properties.largest_cluster(cut))
        tables = vars(motifs) | vars(rules) | {"classifier_arrays": classifier.table(), "aaindex": aaindex}
        return Learned(
            new_model(tables, self.settings.threshold),
            transactions,
            classifier.is_fitted,
            any((fold.group > 0).any() for fold in folds),
        )

    def motifs(self, proteins: pa.Table, suspects: np.ndarray | None = None) -> tuple[MotifTables, Library, np.ndarray]:
        """Also gives the hashes of the non-enzymes that resemble enzymes. Only `suspects` are tried, if given."""
        distinct = distinct_proteins(proteins)
        del proteins
        _release_memory()
        enzyme, hashes = is_enzyme(distinct), distinct["sequence_hash"].to_numpy()
        tables, draft = self.discovery.enzyme_families(distinct.filter(enzyme))
        decoys = ~enzyme if suspects is None else ~enzyme & np.isin(hashes, suspects)
        decoys[decoys] = self.discovery.lookalikes(draft, distinct["sequence"].filter(decoys))
        tables = self.discovery.with_decoys(tables, draft, distinct.filter(decoys))
        del draft, distinct
        _release_memory()
        return *self.discovery.finished(tables), hashes[decoys]

    def transactions(self, proteins: pa.Table, motifs: MotifTables, library: Library) -> pa.Table:
        threads, enzyme_family = self.discovery.threads, is_enzyme(motifs.families)

        def itemise(part: pa.Table) -> pa.Array:
            queries = encode(part["sequence"])
            return items_of(library, enzyme_family, queries, scan(library.targets, queries, _ITEMS), part["interpro"])

        items = proteins["interpro"]
        if self.settings.rules.motif_items:
            items = pa.chunked_array(in_parallel(itemise, parts_of(proteins, threads), threads))
        return proteins.select(["ordinal", "ecs", "lineage"]).append_column("items", items)

    def entry_rules(self, proteins: pa.Table) -> RuleSet:
        """Only the rules of InterPro entries, which are the ones behind calls."""
        transactions = proteins.filter(sizes_of(proteins["interpro"]) > 0).rename_columns({"interpro": "items"})
        settings = replace(self.settings.rules, motif_items=False)
        return mine(transactions.select(TRANSACTIONS.names), settings, self.vocabulary, self.discovery.threads)

    def examples(self, proteins: pa.Table, fold: Fold, decoys: np.ndarray) -> list[Examples]:
        if not len(fold.queries) or not is_enzyme(proteins)[~fold.hidden].any():
            return []
        # Rules come first, so that mining and the library do not need their memory at the same time.
        rules = self.entry_rules(proteins.drop_columns(["sequence", "sites"]).filter(~fold.hidden))
        motifs, library, _ = self.motifs(proteins.drop_columns("interpro").filter(~fold.hidden), decoys)
        collector = EvidenceCollector(library, motifs.families, rules, {})
        del motifs
        _release_memory()
        return examples_of(collector, proteins.take(fold.queries), fold.group, self.discovery.threads)


def _release_memory() -> None:
    """Arrow and the C library each keep what was freed, which the other cannot use."""
    pa.default_memory_pool().release_unused()
    pa.system_memory_pool().release_unused()
