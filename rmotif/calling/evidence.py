"""Collects the evidence on proteins. Training and annotation both go through here, so they cannot drift apart."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from rmotif.calling.features import Context, FeatureExtractor, Scanned
from rmotif.calling.labels import labels_of
from rmotif.constants import MIN_DOMAIN
from rmotif.kernels.arrays import frozen, sizes_of
from rmotif.motifs.library import Library
from rmotif.rules.matching import Matcher
from rmotif.rules.rule_set import RuleSet
from rmotif.schemas import MATCHES
from rmotif.search.alphabet import encode
from rmotif.search.hits import Hits
from rmotif.search.linking import link
from rmotif.search.masking import masked
from rmotif.search.measures import measure
from rmotif.search.scan import scan
from rmotif.search.sensitivity import FAST, THOROUGH

_SURE_SCORE = 2.0  # Half bits per residue of the protein: about 45% identity.
_MIN_PROMISING = 66  # Half bits: more than chance usually gives.


class EvidenceCollector:
    def __init__(self, library: Library, families: pa.Table, rules: RuleSet, retired: Mapping[str, str]) -> None:
        self.library = library
        self._matcher = Matcher(rules)
        self.complete, self.partial = (
            FeatureExtractor(library, families, self._matcher, labels_of(families, retired, partial))
            for partial in (False, True)
        )

    def scan(self, part: pa.Table, fast: bool = False) -> Scanned:
        targets, queries = self.library.targets, encode(part["sequence"])
        searched = masked(queries)
        found = scan(targets, searched, FAST if fast else THOROUGH)
        found = link(targets, searched, found, self._to_lengthen(found, np.diff(queries.offsets), fast))
        fragments = frozen(np.asarray(part["fragment"].fill_null(False)))
        return Scanned(queries, found, measure(targets, queries, found), fragments, fast)

    def _to_lengthen(self, found: Hits, lengths: np.ndarray, fast: bool) -> np.ndarray:
        """Queries whose close hit breaks off, as at an intein; unless `fast`, also those with only remote enzymes."""
        hits, first_column = found.hits, self.library.alignments.first_column
        family, length = hits["family"], lengths[hits["query"]]
        is_enzyme, width = (
            self.complete.labels.by_family.is_enzyme[family],
            first_column[family + 1] - first_column[family],
        )
        before = np.minimum(hits["start"], hits["first_column"])
        after = np.minimum(length - hits["end"], width - hits["end_column"])
        is_close = hits["score"] >= _SURE_SCORE * (hits["end"] - hits["start"])
        is_broken = (
            is_enzyme
            & is_close
            & (hits["end"] - hits["start"] >= MIN_DOMAIN)
            & (np.maximum(before, after) >= MIN_DOMAIN)
        )
        broken = _any(found, is_broken, len(lengths))
        if fast:
            return broken
        promising = _any(found, is_enzyme & (hits["score"] >= _MIN_PROMISING), len(lengths))
        return broken | (promising & ~_any(found, hits["score"] >= _SURE_SCORE * length, len(lengths)))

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


def _any(found: Hits, which: np.ndarray, queries: int) -> np.ndarray:
    """Per query, whether it has any of these hits."""
    return np.bincount(found.hits["query"][which], minlength=queries) > 0
