"""Writes up what was decided about some proteins as rows of calls."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.calling.features import Context, Evidence, Scanned
from rmotif.calling.labels import Labels
from rmotif.calling.site_checks import lost_sites
from rmotif.constants import MIN_LENGTH
from rmotif.kernels.arrays import offsets_of
from rmotif.motifs.library import Library
from rmotif.schemas import CALLS, CANDIDATES
from rmotif.search.identity import identity_and_coverage

_MIN_TELLING_SCORE = 80  # Half bits. A weaker hit may be chance, and is not shown as a nearest protein.
_REASONS = pa.array(
    [
        "empty sequence",
        f"shorter than {MIN_LENGTH} residues",
        "resembles no known enzyme",
        "most like a non-enzyme",
        "no EC number is likely enough",
    ]
)


class Verdict(NamedTuple):
    labels: Labels
    scan: Scanned
    evidence: Evidence
    confidence: np.ndarray
    chosen: np.ndarray  # Places of the candidates that are called.


class Describer(NamedTuple):
    library: Library
    members: pa.Table

    def calls(self, verdict: Verdict, context: Context) -> pa.Table:
        chosen, match = verdict.evidence.candidates.take(verdict.chosen), verdict.evidence.match[verdict.chosen]
        ec, has_hit, has_rule = verdict.labels.names.take(chosen["label"]), chosen["hit"] >= 0, match >= 0
        lost = lost_sites(self.library, verdict.scan, verdict.labels.by_family, chosen)
        is_lost = np.isin(np.arange(len(chosen)), list(lost))
        nothing = pa.scalar(None, pa.string())
        return _table(
            len(chosen),
            row=chosen["query"].copy(),
            ec=pc.if_else(is_lost, nothing, ec),
            confidence=verdict.confidence[verdict.chosen],
            status=pc.if_else(is_lost, "site_lost", "partial" if verdict.labels.partial else "called"),
            **_region(chosen),
            evidence=pc.if_else(has_hit, pc.if_else(has_rule, "both", "motifs"), "rules"),
            family_id=_families(verdict.scan, chosen["hit"]),
            **self._nearest(verdict.scan, chosen["nearest"]),
            **_motif_lists(verdict.evidence.motifs.take(verdict.chosen, axis=0), has_hit),
            rule_keys=context.matches["rule_keys"].take(pa.array(match, mask=~has_rule)),
            lost_ec=pc.if_else(is_lost, ec, nothing),
            **_spread({"lost_site": pa.array(lost.values(), pa.string())}, is_lost),
        )

    def uncalled(self, scan: Scanned, rows: np.ndarray, is_enzyme: np.ndarray, has_candidates: np.ndarray) -> pa.Table:
        hits, lengths = scan.found.hits, np.diff(scan.queries.offsets)[rows]
        best = np.searchsorted(hits["query"], rows)
        telling = np.append(np.where(hits["score"] >= _MIN_TELLING_SCORE, hits["query"], -1), -1)
        best[(telling[best] != rows) | (lengths < MIN_LENGTH)] = -1
        like_decoy = np.append(~is_enzyme[hits["family"]], False)[best]
        unlike = (best < 0) & ~has_candidates[rows]
        return _table(
            len(rows),
            row=rows,
            status=pc.if_else(lengths < MIN_LENGTH, "skipped", "no_call"),
            reason=_REASONS.take(np.select([lengths == 0, lengths < MIN_LENGTH, unlike, like_decoy], [0, 1, 2, 3], 4)),
            family_id=_families(scan, best),
            **self._nearest(scan, best),
        )

    def _nearest(self, scan: Scanned, hit: np.ndarray) -> dict[str, pa.Array]:
        present = hit[hit >= 0]
        members = self.members.select(["protein_id", "alignment"]).take(scan.measures["member"][present])
        percents = identity_and_coverage(scan.queries, scan.found.at(present), members["alignment"])
        columns = {
            "nearest_id": members["protein_id"],
            "identity": percents[:, 0].round(1),
            "coverage": percents[:, 1].round(1),
        }
        return _spread(columns, hit >= 0)


def _motif_lists(motifs: np.ndarray, has_hit: np.ndarray) -> dict[str, pa.Array]:
    motifs = np.take_along_axis(motifs, motifs["start"].argsort(axis=1, kind="stable"), axis=1)
    found = motifs["merit"] > 0
    offsets, absent = offsets_of(found.sum(axis=1)).astype(np.int32), pa.array(~has_hit)
    values = {"motif_keys": motifs["key"], "motif_starts": motifs["start"] + 1, "motif_scores": motifs["score"] // 2}
    return {name: pa.ListArray.from_arrays(offsets, numbers[found], mask=absent) for name, numbers in values.items()}


def runners_up(verdict: Verdict, places: np.ndarray) -> pa.Table:
    candidates = verdict.evidence.candidates.take(places)
    ec = verdict.labels.names.take(candidates["label"])
    columns = {"row": candidates["query"].copy(), "ec": ec, "confidence": verdict.confidence[places]}
    return pa.table(columns | _region(candidates), CANDIDATES)


def _families(scan: Scanned, hit: np.ndarray) -> pa.Array:
    return pa.array(np.append(scan.found.hits["family"], 0)[hit], mask=hit < 0)


def _region(candidates: np.ndarray) -> dict[str, np.ndarray]:
    return {"start": candidates["start"] + 1, "stop": candidates["end"].copy()}


def _spread(columns: dict[str, object], present: np.ndarray) -> dict[str, pa.Array]:
    """Columns that cover only the present rows, with nulls put in for the others."""
    table = pa.table(columns).take(pa.array(np.cumsum(present) - 1, mask=~present))
    return dict(zip(table.column_names, table.columns, strict=True))


def _table(count: int, **columns: object) -> pa.Table:
    return pa.table({field.name: columns.get(field.name, pa.nulls(count, field.type)) for field in CALLS}).cast(CALLS)
