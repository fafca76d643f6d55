"""Applies a model to proteins."""

from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.calling import cache as model_cache
from rmotif.calling.choosing import choose
from rmotif.calling.classifier import Classifier
from rmotif.calling.evidence import EvidenceCollector
from rmotif.calling.features import Context, FeatureExtractor, Scanned
from rmotif.calling.model import Model, current_model, read_retired, read_tables
from rmotif.calling.rows import Describer, Verdict, runners_up
from rmotif.constants import MIN_LENGTH
from rmotif.kernels.arrays import offsets_of, sizes_of
from rmotif.motifs.library import Library, library_of
from rmotif.schemas import CALLS, CANDIDATES, ORDER, Annotated
from rmotif.store.connection import Connection

PARTIAL_THRESHOLD = 0.8
MIN_RUNNER_UP = 0.02
_RESIDUES_PER_PART = 2_000_000
_MOST_THREADS_PER_CHUNK = 16  # Each part has a fixed cost in Python, which threads cannot share.


def parts_of(queries: pa.Table, threads: int) -> list[pa.Table]:
    """Consecutive parts with about as many residues each, in a number that keeps every thread busy."""
    before = offsets_of(np.asarray(pc.binary_length(queries["sequence"])) + 1)
    count = threads * -(-before[-1] // (threads * _RESIDUES_PER_PART))
    bounds = np.unique(np.searchsorted(before, np.linspace(0, before[-1], count + 1)))
    return [queries[start:end] for start, end in pairwise(bounds)]


class Annotator:
    """Safe to share between threads. A protein's calls depend on nothing but the protein and the model."""

    def __init__(self, model: Model, library: Library | None = None, *, cache: bool = True, fast: bool = False) -> None:
        """Pass `cache=False` for a model that is used once."""
        self.model, self.model_id, self.threshold = model, model.model_id, model.threshold
        self.fast = fast
        library = library or _library(model, cache)
        self.collector = EvidenceCollector(library, model.motifs.families, model.rules, model.retired)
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

    def begin(self, queries: pa.Table, pool: Executor, threads: int) -> Callable[[], Annotated]:
        """Hand the work to a pool of so many threads. Returns the function that waits for the calls."""
        if not len(queries):
            return lambda: Annotated(CALLS.empty_table(), CANDIDATES.empty_table())
        first, copy_of = _distinct(queries)
        distinct = queries if len(first) == len(queries) else queries.take(first)
        parts = parts_of(distinct, min(threads, _MOST_THREADS_PER_CHUNK))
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
        """Complete EC numbers where possible; else a partial one that is sure; else the reason why not."""
        long_enough = np.diff(scan.queries.offsets) >= MIN_LENGTH
        context = context.of(long_enough)
        complete = self._judge(self.collector.complete, scan.of(long_enough), context, self.threshold)
        candidates = complete.evidence.candidates

        unsure = long_enough.copy()
        unsure[candidates["query"][complete.chosen]] = False
        unsure_context = context.of(unsure)
        partial = self._judge(self.collector.partial, scan.of(unsure), unsure_context, PARTIAL_THRESHOLD)

        silent = ~long_enough | unsure
        silent[partial.evidence.candidates["query"][partial.chosen]] = False
        has_candidates = np.bincount(candidates["query"], minlength=len(silent)) > 0
        calls = [
            self._describer.calls(complete, context),
            self._describer.calls(partial, unsure_context),
            self._describer.uncalled(scan, np.flatnonzero(silent), complete.labels.by_family.is_enzyme, has_candidates),
        ]
        passed_over = np.setdiff1d(
            np.flatnonzero(complete.confidence >= MIN_RUNNER_UP), complete.chosen, assume_unique=True
        )
        return Annotated(pa.concat_tables(calls).sort_by(ORDER), runners_up(complete, passed_over).sort_by(ORDER))

    def _judge(self, extractor: FeatureExtractor, scan: Scanned, context: Context, threshold: float) -> Verdict:
        evidence = extractor.extract(scan, context)
        confidence = self._classifier.probabilities(evidence.features).round(4)
        chosen = choose(evidence.candidates, confidence, threshold, scan.found.hits, extractor.labels.by_family)
        return Verdict(extractor.labels, scan, evidence, confidence, chosen)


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
    keys = queries["sequence"]
    for name in ("interpro", "lineage"):
        if sizes_of(queries[name]).any():
            text = pc.binary_join(queries[name].cast(pa.list_(pa.string())), ",").fill_null("")
            keys = pc.binary_join_element_wise(keys, text, " ")
    if pc.any(queries["fragment"]).as_py():
        keys = pc.binary_join_element_wise(keys, pc.if_else(queries["fragment"].fill_null(False), "<", ""), " ")
    copy_of = keys.combine_chunks().dictionary_encode().indices.to_numpy()
    return np.unique(copy_of, return_index=True)[1], copy_of


def _for_every_copy(tables: tuple[pa.Table, ...], firsts: np.ndarray, copy_of: np.ndarray) -> pa.Table:
    rows = np.concatenate([table["row"].to_numpy() + first for table, first in zip(tables, firsts, strict=False)])
    if len(copy_of) == firsts[-1]:
        return pa.concat_tables(tables).set_column(0, "row", pa.array(rows, pa.int32()))
    starts = np.searchsorted(rows, np.arange(firsts[-1] + 1))
    counts = np.diff(starts)[copy_of]
    row = np.repeat(np.arange(len(copy_of), dtype=np.int32), counts)
    places = starts[copy_of][row] + np.arange(len(row)) - offsets_of(counts)[row]
    return pa.concat_tables(tables).take(places).set_column(0, "row", pa.array(row))
