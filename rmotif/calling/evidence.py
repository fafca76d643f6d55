"""Collects the evidence on proteins. Training and annotation both go through here, so they cannot drift apart."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from rmotif.calling.features import Context, FeatureExtractor, Scanned
from rmotif.calling.labels import labels_of
from rmotif.kernels.arrays import sizes_of
from rmotif.motifs.library import Library
from rmotif.rules.matching import Matcher
from rmotif.rules.rule_set import RuleSet
from rmotif.schemas import MATCHES
from rmotif.search.alphabet import Sequences, encode
from rmotif.search.hits import joined
from rmotif.search.measures import measure
from rmotif.search.scan import scan
from rmotif.search.sensitivity import THOROUGH, USUAL, Sensitivity

_SURE_SCORE = 2.0  # Half bits per residue of the protein: about 45% identity.


class EvidenceCollector:
    def __init__(self, library: Library, families: pa.Table, rules: RuleSet, retired: Mapping[str, str]) -> None:
        self.library = library
        self._matcher = Matcher(rules)
        self.complete, self.partial = (
            FeatureExtractor(library, families, self._matcher, labels_of(families, retired, partial))
            for partial in (False, True)
        )

    def scan(self, part: pa.Table, fast: bool = False) -> Scanned:
        """Unless the search is to be fast, a query without a close hit gets a slower second pass."""
        queries = encode(part["sequence"])
        first = self._pass(queries, np.arange(len(part)), USUAL)
        hits, again = first.found.hits, np.full(len(part), not fast)
        again[hits["query"][hits["score"] >= _SURE_SCORE * np.diff(queries.offsets)[hits["query"]]]] = False
        if not again.any():
            return first
        return _in_order(queries, [first.of(~again), self._pass(queries, np.flatnonzero(again), THOROUGH)])

    def _pass(self, queries: Sequences, chosen: np.ndarray, sensitivity: Sensitivity) -> Scanned:
        found = scan(self.library.targets, queries, sensitivity, chosen)
        return Scanned(queries, found, measure(self.library.targets, queries, found))

    def contexts(self, parts: list[pa.Table], threads: int) -> list[Context]:
        """For the parts of a table of queries. Rules are matched in one go, which is far cheaper."""
        queries = pa.concat_tables(parts)
        has_entries, matches = sizes_of(queries["interpro"]) > 0, MATCHES.empty_table()
        if has_entries.any():
            matches = self._matcher.match(queries.rename_columns({"interpro": "items"}), threads)
        rows, contexts, first = matches["row"].to_numpy(), [], 0
        for part in parts:
            start, end = np.searchsorted(rows, (first, first + len(part)))
            own = matches[start:end].set_column(0, "row", pa.array(rows[start:end] - first))
            contexts.append(Context(own, has_entries[first : first + len(part)], part["lineage"]))
            first += len(part)
        return contexts


def _in_order(queries: Sequences, passes: list[Scanned]) -> Scanned:
    found = joined([each.found for each in passes])
    order = np.argsort(found.hits["query"], kind="stable")
    measures = np.concatenate([each.measures for each in passes])
    return Scanned(queries, found.at(order), measures.take(order))
