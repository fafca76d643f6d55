"""Gathers the evidence on proteins. Training and annotation both go through here, so they cannot drift apart."""

from collections.abc import Mapping
from threading import Lock

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.calling.features import Context, Scanned, Weigher
from rmotif.calling.labels import labels_of
from rmotif.calling.reference import sizes_of
from rmotif.motifs.alphabet import Sequences, encode
from rmotif.motifs.compiled import frozen
from rmotif.motifs.library import Library
from rmotif.motifs.measures import measure
from rmotif.motifs.scan import THOROUGH, USUAL, Effort, joined, scan
from rmotif.rules.matching import Matcher
from rmotif.rules.tables import MATCHES, RuleSet

_SURE_SCORE = 2.0  # Half bits per residue of the protein: about 45% identity.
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

    def scan(self, part: pa.Table) -> Scanned:
        """A protein with InterPro hits has known relatives: if it is left unsure, a slower second pass pays."""
        queries = encode(part["sequence"])
        self._speed_up_if_worthwhile(len(queries.residues))
        first = self._pass(queries, np.arange(len(part)), USUAL)
        hits, again = first.found.hits, sizes_of(part["interpro"]) > 0
        again[hits["query"][hits["score"] >= _SURE_SCORE * np.diff(queries.offsets)[hits["query"]]]] = False
        if not again.any():
            return first
        return _in_order(queries, [first.of(~again), self._pass(queries, np.flatnonzero(again), THOROUGH)])

    def _pass(self, queries: Sequences, chosen: np.ndarray, effort: Effort) -> Scanned:
        found = scan(self.library, queries, effort, chosen)
        return Scanned(queries, found, measure(self.library, queries, found))

    def _speed_up_if_worthwhile(self, residues: int) -> None:
        """Once the job proves large, copy what is read at random out of its mapped file, into huge pages."""
        with self._lock:
            before, self._scanned = self._scanned, self._scanned + residues
            is_time = before < _RESIDUES_WORTH_A_COPY <= self._scanned
        if is_time:
            seeds, columns = self.library.seeds, self.library.columns
            self.library = self.library._replace(
                seeds=seeds._replace(first_entry=frozen(seeds.first_entry.copy()), flanks=frozen(seeds.flanks.copy())),
                columns=columns._replace(letter=frozen(columns.letter.copy())),
            )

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
    return Scanned(queries, found._replace(hits=found.hits[order]), measures[order])
