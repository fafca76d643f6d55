"""Gathers the evidence on proteins. Training and annotation both go through here, so they cannot drift apart."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
import pyarrow as pa

from rmotif.calling.features import Context, Scanned, Weigher
from rmotif.calling.items import items_of
from rmotif.calling.labels import labels_of
from rmotif.calling.reference import sizes_of
from rmotif.motifs.alphabet import encode
from rmotif.motifs.library import Library
from rmotif.motifs.measures import measure
from rmotif.motifs.scan import scan
from rmotif.rules.matching import Matcher
from rmotif.rules.tables import MATCHES, RuleSet


class Gatherer:
    def __init__(self, library: Library, families: pa.Table, rules: RuleSet, retired: Mapping[str, str]) -> None:
        self.library = library
        self._rules = rules
        self.complete, self.partial = (
            Weigher(library, families, rules.stored_rules, labels_of(families, retired, partial))
            for partial in (False, True)
        )

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self._rules)

    def scan(self, sequences: pa.Array | pa.ChunkedArray) -> Scanned:
        queries = encode(sequences)
        found = scan(self.library, queries)
        return Scanned(queries, found, measure(self.library, queries, found))

    def contexts(self, scans: list[Scanned], parts: list[pa.Table], threads: int) -> list[Context]:
        """For scanned parts of a table of queries. Rules are matched in one go, which is far cheaper."""
        has_entries = [sizes_of(part["interpro"]) > 0 for part in parts]
        matches = MATCHES.empty_table()
        if any(mask.any() for mask in has_entries):
            baskets = [self._baskets(*each) for each in zip(scans, parts, has_entries, strict=True)]
            matches = self._matcher.match(pa.concat_tables(baskets), threads)
        rows, contexts, first = matches["row"].to_numpy(), [], 0
        for part, mask in zip(parts, has_entries, strict=True):
            start, end = np.searchsorted(rows, (first, first + len(part)))
            own = matches[start:end].set_column(0, "row", pa.array(rows[start:end] - first))
            contexts.append(Context(own, mask, part["lineage"]))
            first += len(part)
        return contexts

    def _baskets(self, scanned: Scanned, part: pa.Table, has_entries: np.ndarray) -> pa.Table:
        found = scanned.of(has_entries).found
        items = items_of(self.library, self.complete.labels.carried.is_enzyme, scanned.queries, found, part["interpro"])
        return pa.table({"items": items, "lineage": part["lineage"]})
