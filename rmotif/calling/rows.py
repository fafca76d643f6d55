"""Writes up what was decided about some proteins as rows of calls."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.calling.features import Context, Evidence, Scanned
from rmotif.calling.labels import Labels
from rmotif.calling.site_checks import is_absence
from rmotif.constants import LIKE_A_FRAGMENT, MIN_LENGTH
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
        f"no EC number is likely enough; {LIKE_A_FRAGMENT}",
    ]
)
_NO_REGION = "the catalytic region is missing"
_REMARKS = pa.array([None, LIKE_A_FRAGMENT, _NO_REGION, f"{_NO_REGION}; {LIKE_A_FRAGMENT}"])
_EVIDENCE = pa.array(["profile", "motifs", "rules", "both"])
_MIN_CUT_OFF = 0.15  # A share of the family, beyond the tenth by which whole proteins differ.


class Verdict(NamedTuple):
    labels: Labels
    scan: Scanned
    evidence: Evidence
    confidence: np.ndarray
    chosen: np.ndarray  # Places of the candidates that are called, or would be but for their sites.
    lost: dict[int, str]  # The sites that those lack.


class Describer(NamedTuple):
    library: Library
    members: pa.Table

    def calls(self, verdict: Verdict, context: Context) -> pa.Table:
        chosen, match = verdict.evidence.candidates.take(verdict.chosen), verdict.evidence.match[verdict.chosen]
        ec, has_hit, has_rule = verdict.labels.names.take(chosen["label"]), chosen["hit"] >= 0, match >= 0
        lost = [verdict.lost.get(place) for place in verdict.chosen.tolist()]
        is_lost, nothing = np.isin(verdict.chosen, [*verdict.lost]), pa.scalar(None, pa.string())
        motifs = verdict.evidence.motifs.take(verdict.chosen, axis=0)
        has_motif, is_piece = motifs["merit"][:, 0] > 0, _look_like_fragments(verdict)[verdict.chosen]
        lacks_region = np.isin(verdict.chosen, [place for place, sites in verdict.lost.items() if is_absence(sites)])
        return _table(
            len(chosen),
            row=chosen["query"].copy(),
            ec=pc.if_else(is_lost, nothing, ec),
            confidence=verdict.confidence[verdict.chosen],
            status=pc.if_else(is_lost, "site_lost", "partial" if verdict.labels.partial else "called"),
            **_region(chosen),
            evidence=_EVIDENCE.take(has_motif + 2 * has_rule),
            family_id=_families(verdict.scan, chosen["hit"]),
            **self._nearest(verdict.scan, chosen["nearest"]),
            **_motif_lists(motifs, has_hit),
            rule_keys=context.matches["rule_keys"].take(pa.array(match, mask=~has_rule)),
            lost_ec=pc.if_else(is_lost, ec, nothing),
            lost_site=pa.array(lost, pa.string()),
            reason=_REMARKS.take(is_piece + 2 * lacks_region),
        )

    def uncalled(self, scan: Scanned, rows: np.ndarray, verdict: Verdict) -> pa.Table:
        is_enzyme, considered = verdict.labels.by_family.is_enzyme, verdict.evidence.candidates["query"]
        hits, lengths = scan.found.hits, np.diff(scan.queries.offsets)[rows]
        best = np.searchsorted(hits["query"], rows)
        telling = np.append(np.where(hits["score"] >= _MIN_TELLING_SCORE, hits["query"], -1), -1)
        best[(telling[best] != rows) | (lengths < MIN_LENGTH)] = -1
        like_decoy = np.append(~is_enzyme[hits["family"]], False)[best]
        unlike = (best < 0) & ~np.isin(rows, considered)
        is_piece = np.isin(rows, considered[_look_like_fragments(verdict)])
        return _table(
            len(rows),
            row=rows,
            status=pc.if_else(lengths < MIN_LENGTH, "skipped", "no_call"),
            reason=_REASONS.take(
                np.select([lengths == 0, lengths < MIN_LENGTH, unlike, like_decoy, is_piece], [0, 1, 2, 3, 5], 4)
            ),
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


def _look_like_fragments(verdict: Verdict) -> np.ndarray:
    """Per candidate, whether it leads on an unmarked query that is shorter than any of its kind and ends within it."""
    features, candidates = verdict.evidence.features, verdict.evidence.candidates
    leads = (
        (candidates["ahead"] == 0) & (candidates["own_score"] >= _MIN_TELLING_SCORE) & (features["query_covered"] > 0.7)
    )
    return np.asarray(leads & (features["region_cut_off"] > _MIN_CUT_OFF) & (features["too_short"] > _MIN_CUT_OFF))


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
