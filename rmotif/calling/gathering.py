"""Gathers the evidence on proteins. Training and annotation both go through here, so they cannot drift apart."""

from collections.abc import Mapping
from threading import Lock

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.calling.features import Context, Scanned, Weigher
from rmotif.calling.labels import labels_of
from rmotif.calling.reference import sizes_of
from rmotif.motifs.alphabet import encode
from rmotif.motifs.compiled import frozen
from rmotif.motifs.library import Library
from rmotif.motifs.measures import measure
from rmotif.motifs.scan import scan
from rmotif.motifs.seeds import SeedIndex
from rmotif.rules.matching import Matcher
from rmotif.rules.tables import MATCHES, RuleSet

_RESIDUES_WORTH_A_COPY = 12_000_000


class Gatherer:
    def __init__(self, library: Library, families: pa.Table, rules: RuleSet, retired: Mapping[str, str]) -> None:
        self.library = library
        self._scanned, self._lock = 0, Lock()
        self._matcher = Matcher(rules)
        # Rules with motifs repeat what the scan has shown, and made held-out calls no better.
        of_entries = rules.stored_rules.filter(pc.equal(rules.stored_rules["kind"], "interpro"))
        self.complete, self.partial = (
            Weigher(library, families, of_entries, labels_of(families, retired, partial)) for partial in (False, True)
        )

    def scan(self, sequences: pa.Array | pa.ChunkedArray) -> Scanned:
        queries = encode(sequences)
        self._speed_up_if_worthwhile(len(queries.residues))
        found = scan(self.library, queries)
        return Scanned(queries, found, measure(self.library, queries, found))

    def _speed_up_if_worthwhile(self, residues: int) -> None:
        """Once the job proves large, copy the index out of its mapped file: huge pages save a fifth of the scan."""
        with self._lock:
            before, self._scanned = self._scanned, self._scanned + residues
            if before < _RESIDUES_WORTH_A_COPY <= self._scanned:
                self.library = self.library._replace(seeds=SeedIndex(*(frozen(a.copy()) for a in self.library.seeds)))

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
