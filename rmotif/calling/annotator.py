"""Applies a model to proteins."""

from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.calling import cache as model_cache
from rmotif.calling.choosing import are_apart, choose
from rmotif.calling.classifier import Classifier
from rmotif.calling.evidence import EvidenceCollector
from rmotif.calling.features import Context, Evidence, FeatureExtractor, Scanned, as_fragments
from rmotif.calling.labels import Labels
from rmotif.calling.lineages import last_taxa
from rmotif.calling.model import Model, current_model, read_retired, read_tables
from rmotif.calling.rows import Describer, Verdict, runners_up
from rmotif.calling.site_checks import is_absence, lost_sites
from rmotif.constants import MIN_LENGTH
from rmotif.kernels.arrays import offsets_of, sizes_of
from rmotif.motifs.library import Library, library_of
from rmotif.schemas import CALLS, CANDIDATES, ORDER, Annotated
from rmotif.search.alphabet import Sequences, text_of
from rmotif.store.connection import Connection

PARTIAL_THRESHOLD = 0.5
MIN_RUNNER_UP = 0.02
_MIN_CUT_CONFIDENCE = 0.6  # For a missing catalytic region to be reported, and not just a shared accessory domain.
_RESIDUES_PER_PART = 2_000_000
_LAST_ROUNDS = (0.625, 0.25, 0.125)  # Shares of a part.
_MOST_THREADS_PER_CHUNK = 16  # Each part has a fixed cost in Python, which threads cannot share.


def parts_of(queries: pa.Table, threads: int, tapering: bool = False) -> list[pa.Table]:
    """Consecutive parts with about as many residues each, in a number that keeps every thread busy.

    Where no other work follows, `tapering` makes the last ones smaller, so that the threads end together.
    """
    before = offsets_of(np.asarray(pc.binary_length(queries["sequence"])) + 1)
    rounds = [1.0] * -(-before[-1] // (threads * _RESIDUES_PER_PART))
    if tapering and threads > 1 and before[-1] > threads * _RESIDUES_PER_PART // 2:
        rounds[-1:] = _LAST_ROUNDS
    ends = np.cumsum([0, *np.repeat(rounds, threads)])
    bounds = np.unique(np.searchsorted(before, ends / ends[-1] * before[-1]))
    return [queries[start:end] for start, end in pairwise(bounds)]


class Annotator:
    """Safe to share between threads. A protein's calls depend on nothing but the protein and the model."""

    def __init__(self, model: Model, library: Library | None = None, *, cache: bool = True, fast: bool = False) -> None:
        """Pass `cache=False` for a model that is used once."""
        self.model, self.model_id, self.threshold = model, model.model_id, model.threshold
        self.fast = fast
        library = library or _library(model, cache)
        self.collector = EvidenceCollector(library, model.motifs.families, model.rules, model.retired)
        self._partial_label = self.collector.partial.labels.covering(self.collector.complete.labels.names)
        self._classifier = Classifier.from_table(model.tables["classifier_arrays"])
        self._describer = Describer(library, model.motifs.family_members.combine_chunks())

    @classmethod
    def open(cls, connection: Connection, fast: bool = False) -> "Annotator":
        model_id, threshold = current_model(connection)
        tables, library = model_cache.read(model_id) or (read_tables(connection), None)
        return cls(Model(model_id, threshold, tables, read_retired(connection)), library, fast=fast)

    def annotate(self, queries: pa.Table, threads: int = 1) -> Annotated:
        """Calls for a table of QUERIES. Identical queries are scanned once."""
        with ThreadPoolExecutor(threads) as pool:
            return self.begin(queries, pool, threads)()

    def begin(self, queries: pa.Table, pool: Executor, threads: int, is_last: bool = True) -> Callable[[], Annotated]:
        """Hand the work to a pool of so many threads. Returns the function that waits for the calls."""
        if not len(queries):
            return lambda: Annotated(CALLS.empty_table(), CANDIDATES.empty_table())
        first, copy_of = _distinct(queries)
        distinct = queries if len(first) == len(queries) else queries.take(first)
        parts = parts_of(distinct, min(threads, _MOST_THREADS_PER_CHUNK), tapering=is_last)
        contexts = pool.submit(self.collector.contexts, parts, 1)

        def annotate_part(number: int) -> Annotated:
            return self.decide(self.collector.scan(parts[number], self.fast), contexts.result()[number])

        results = pool.map(annotate_part, range(len(parts)))
        firsts = offsets_of(np.array([len(part) for part in parts]))
        return lambda: Annotated(*(_for_every_copy(tables, firsts, copy_of) for tables in zip(*results, strict=True)))

    def examine(self, query: pa.Table) -> tuple[Scanned, Context, Annotated]:
        """The calls on a few queries, with the hits and rules behind them."""
        scan, [context] = self.collector.scan(query, self.fast), self.collector.contexts([query], threads=1)
        return scan, context, self.decide(scan, context)

    def decide(self, scan: Scanned, context: Context) -> Annotated:
        """Complete EC numbers where possible; else a partial one that is likely; else the reason why not."""
        long_enough = np.diff(scan.queries.offsets) >= MIN_LENGTH
        context = context.of(long_enough)
        complete = self._judge(self.collector.complete, scan.of(long_enough), context, self.threshold)
        candidates = complete.evidence.candidates
        called = candidates.take(complete.chosen)

        # Another domain of a protein that has a call may still earn a partial one.
        unsure = long_enough.copy()
        unsure[called["query"]] = False
        others = candidates.compress(complete.confidence >= MIN_RUNNER_UP)
        unsure[others["query"][are_apart(others, called)]] = True
        unsure_context = context.of(unsure)
        partial = self._judge(self.collector.partial, scan.of(unsure), unsure_context, PARTIAL_THRESHOLD, called)

        silent = np.ones(len(unsure), bool)
        silent[called["query"]] = silent[partial.evidence.candidates["query"][partial.chosen]] = False
        calls = [
            self._describer.calls(complete, context),
            self._describer.calls(partial, unsure_context),
            self._describer.uncalled(scan, np.flatnonzero(silent), complete),
        ]
        passed_over = complete.confidence >= MIN_RUNNER_UP
        passed_over[complete.chosen] = np.isin(complete.chosen, list(complete.lost))
        candidates = runners_up(complete, np.flatnonzero(passed_over))
        return Annotated(pa.concat_tables(calls).sort_by(ORDER), candidates.sort_by(ORDER))

    def _judge(
        self,
        extractor: FeatureExtractor,
        scan: Scanned,
        context: Context,
        threshold: float,
        called: np.ndarray | None = None,
    ) -> Verdict:
        """`called` are the complete calls, which a partial one must neither overlap nor repeat."""
        evidence, labels = extractor.extract(scan, context), extractor.labels
        candidates, confidence = evidence.candidates, self._classifier.probabilities(evidence.features).round(4)
        if called is not None:
            confidence *= are_apart(candidates, called, self._partial_label[called["label"]])
        chosen = choose(candidates, confidence, threshold, scan.found.hits, labels.by_family)
        lost = self._lost(scan, labels, candidates, chosen)
        if called is None:
            chosen = self._add_cut_off(scan, evidence, labels, confidence, chosen, lost)
        return Verdict(labels, scan, evidence, confidence, chosen, lost)

    def _add_cut_off(
        self,
        scan: Scanned,
        evidence: Evidence,
        labels: Labels,
        confidence: np.ndarray,
        chosen: np.ndarray,
        lost: dict[int, str],
    ) -> np.ndarray:
        """A protein without its catalytic region gets no high confidence, so ask what its whole gene would have got."""
        candidates = evidence.candidates
        is_open = ~np.isin(candidates["query"], candidates["query"][chosen])
        is_cut = (candidates["cut_off"] > 0) & (candidates["ahead"] == 0)
        cut_off = self._lost(scan, labels, candidates, np.flatnonzero(is_open & is_cut))
        places = np.array([place for place, sites in cut_off.items() if is_absence(sites)], int)
        features = as_fragments({name: values[places] for name, values in evidence.features.items()}, places >= 0)
        as_gene = self._classifier.probabilities(features).round(4)
        added = choose(candidates.take(places), as_gene, _MIN_CUT_CONFIDENCE, scan.found.hits, labels.by_family)
        confidence[places[added]] = as_gene[added]
        lost |= {place: cut_off[place] for place in places[added].tolist()}
        return np.concatenate((chosen, places[added]))

    def _lost(self, scan: Scanned, labels: Labels, candidates: np.ndarray, places: np.ndarray) -> dict[int, str]:
        found = lost_sites(self.collector.library, scan, labels.by_family, candidates.take(places))
        return {int(places[index]): sites for index, sites in found.items()}


def _library(model: Model, cache: bool) -> Library:
    cached = model_cache.read(model.model_id)
    if cached:
        return cached[1]
    library = library_of(model.motifs, threads=1)
    if cache:
        model_cache.write(model.model_id, model.tables, library)
        cached = model_cache.read(model.model_id)
    return cached[1] if cached else library


def _distinct(queries: pa.Table) -> tuple[np.ndarray, np.ndarray]:
    """The first row of each distinct query, and per row which distinct query it is."""
    same_as, suspects = np.arange(len(queries)), _suspected_copies(text_of(queries["sequence"]))
    if len(suspects):
        kind = _keys(queries.take(suspects)).combine_chunks().dictionary_encode().indices.to_numpy()
        same_as[suspects] = suspects[np.unique(kind, return_index=True)[1][kind]]
    return np.unique(same_as, return_inverse=True)


def _suspected_copies(sequences: Sequences) -> np.ndarray:
    """Those that share their length and eight residues with another. Hashing all in full would take far longer."""
    lengths, text = np.diff(sequences.offsets), sequences.residues
    places = sequences.offsets[:-1, None] + lengths[:, None] * np.arange(8) // 8
    sampled = text.take(places, mode="clip").view(np.int64).ravel() if len(text) else 0
    _, kind, counts = np.unique((sampled + lengths) * (lengths > 0), return_inverse=True, return_counts=True)
    return np.flatnonzero(counts[kind] > 1)


def _keys(queries: pa.Table) -> pa.ChunkedArray:
    """All that a call depends on, as text."""
    keys = queries["sequence"]
    if sizes_of(queries["interpro"]).any():
        keys = pc.binary_join_element_wise(keys, pc.binary_join(queries["interpro"], ",").fill_null(""), " ")
    if (taxa := last_taxa(queries["lineage"])).any():  # Each has one lineage.
        keys = pc.binary_join_element_wise(keys, pa.array(taxa).cast(pa.string()), " ")
    if pc.any(queries["fragment"]).as_py():
        keys = pc.binary_join_element_wise(keys, pc.if_else(queries["fragment"].fill_null(False), "<", ""), " ")
    return keys


def _for_every_copy(tables: tuple[pa.Table, ...], firsts: np.ndarray, copy_of: np.ndarray) -> pa.Table:
    rows = np.concatenate([table["row"].to_numpy() + first for table, first in zip(tables, firsts, strict=False)])
    if len(copy_of) == firsts[-1]:
        return pa.concat_tables(tables).set_column(0, "row", pa.array(rows, pa.int32()))
    starts = np.searchsorted(rows, np.arange(firsts[-1] + 1))
    counts = np.diff(starts)[copy_of]
    row = np.repeat(np.arange(len(copy_of), dtype=np.int32), counts)
    places = starts[copy_of][row] + np.arange(len(row)) - offsets_of(counts)[row]
    return pa.concat_tables(tables).take(places).set_column(0, "row", pa.array(row))
