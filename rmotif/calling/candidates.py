"""The EC numbers that a protein's hits suggest, each with its best hit and the hits that compete for that region."""

import numpy as np

from rmotif.calling.labels import FamilyLabels
from rmotif.kernels.compiler import kernel
from rmotif.search.hits import Hits, overlap

_MIN_REGION_SHARE = 0.3  # Of a label's columns, or of the hit if that is shorter, for a hit to carry the label.
_MIN_SCORE_SHARE = 0.4  # Of the best score in its region, for a label to be worth weighing.

# `hit` has the best score of the label's hits, and `nearest` the most similar member; -1 if it has none.
_PLACES = (
    "query",
    "label",
    "hit",
    "nearest",
    "start",
    "end",
    "region_start",
    "region_width",
    "region_aligned",
    "cut_off",
    "fragment",
)
_SIDES = ("own", "second", "rival", "decoy")  # The best and next supporter, other enzyme and non-enzyme.
CANDIDATE = np.dtype(
    [(name, np.int32) for name in _PLACES]
    + [(f"{side}_{what}", np.float32) for side in _SIDES for what in ("score", "pair", "identity")]
    + [(name, np.float32) for name in ("rival_density", "supporters", "competitors", "votes", "all_votes", "ahead")]
    + [(name, np.float32) for name in ("member_votes", "all_member_votes", "protein_score")]
)


def candidates_of(
    found: Hits,
    measures: np.ndarray,
    family_labels: FamilyLabels,
    sizes: np.ndarray,
    lengths: np.ndarray,
    fragments: np.ndarray,
    named: np.ndarray,
) -> np.ndarray:
    """Ordered by query. `named` has sorted rows of (query, label) that are candidates with or without a hit."""
    room = int(np.diff(family_labels.first)[found.hits["family"]].sum()) + len(named)
    candidates = np.zeros(room, CANDIDATE)
    first_hit = np.searchsorted(found.hits["query"], np.arange(len(lengths) + 1))
    first_named = np.searchsorted(named[:, 0], np.arange(len(lengths) + 1))
    return candidates[
        : _collect(found, measures, family_labels, sizes, lengths, fragments, first_hit, named, first_named, candidates)
    ]


@kernel
def _reaches(hit: np.void, family_labels: FamilyLabels, entry: int, fragment: int) -> bool:
    """Any part of a fragment's gene may be the one that it lacks."""
    if fragment:
        return True
    start, end = family_labels.start[entry], family_labels.end[entry]
    shared = overlap(hit["first_column"], hit["end_column"], start, end)
    return bool(shared >= _MIN_REGION_SHARE * min(end - start, hit["end_column"] - hit["first_column"]))


@kernel
def carries(hit: np.void, family_labels: FamilyLabels, label: int, fragment: int) -> bool:
    for entry in range(family_labels.first[hit["family"]], family_labels.first[hit["family"] + 1]):
        if family_labels.label[entry] == label and _reaches(hit, family_labels, entry, fragment):
            return True
    return False


@kernel
def is_on_region(hit: np.void, candidate: np.void) -> bool:
    shared = overlap(hit["start"], hit["end"], candidate["start"], candidate["end"])
    return bool(2 * shared >= min(candidate["end"] - candidate["start"], hit["end"] - hit["start"]))


@kernel
def supports(hit: np.void, family_labels: FamilyLabels, candidate: np.void) -> bool:
    return is_on_region(hit, candidate) and carries(hit, family_labels, candidate["label"], candidate["fragment"])


@kernel
def _place_of(label: int, candidates: np.ndarray) -> int:
    for place in range(len(candidates)):
        if candidates[place].label == label:
            return place
    return -1


@kernel
def _collect(
    found: Hits,
    measures: np.ndarray,
    family_labels: FamilyLabels,
    sizes: np.ndarray,
    lengths: np.ndarray,
    fragments: np.ndarray,
    first_hit: np.ndarray,
    named: np.ndarray,
    first_named: np.ndarray,
    candidates: np.ndarray,
) -> int:
    count = 0
    for query in range(len(lengths)):
        first, end, own = first_hit[query], first_hit[query + 1], count
        for index in range(first, end):
            hit = found.hits[index]
            for entry in range(family_labels.first[hit.family], family_labels.first[hit.family + 1]):
                if (
                    _reaches(hit, family_labels, entry, np.int32(fragments[query]))
                    and _place_of(family_labels.label[entry], candidates[own:count]) < 0
                ):
                    candidate = candidates[count]
                    candidate.label, candidate.hit = family_labels.label[entry], index
                    _locate(
                        found.segments[hit.first_segment : hit.end_segment],
                        family_labels.start[entry],
                        family_labels.end[entry],
                        candidate,
                    )
                    if candidate.region_aligned == 0:
                        candidate.start, candidate.end = hit.start, hit.end
                    before = hit.first_column - family_labels.start[entry] - hit.start
                    after = family_labels.end[entry] - hit.end_column - (lengths[query] - hit.end)
                    candidate.cut_off = max(before, 0) + max(after, 0)  # Columns that lie beyond the protein's ends.
                    count += 1
        from_rules = named[first_named[query] : first_named[query + 1], 1]
        for label in from_rules:
            if _place_of(np.int32(label), candidates[own:count]) < 0:
                candidates[count].label, candidates[count].hit, candidates[count].end = label, -1, lengths[query]
                count += 1
        kept = own
        for index in range(own, count):
            candidate = candidates[index]
            candidate.query, candidate.fragment = query, fragments[query]
            _compete(found.hits[first:end], measures[first:end], family_labels, sizes, candidate)
            candidate.nearest = (
                first + candidate.nearest if candidate.hit >= 0 and candidate.supporters else candidate.hit
            )
            wanted = candidate.own_score >= _MIN_SCORE_SHARE * max(candidate.rival_score, candidate.decoy_score)
            for label in from_rules:
                wanted |= label == candidate.label
            if wanted or candidate.rival_density * (candidate.end - candidate.start) < candidate.own_score:
                candidates[kept] = candidate
                kept += 1
        candidates[kept:count].view(np.uint8)[:] = 0
        count = kept
    return count


@kernel
def _locate(segments: np.ndarray, start: int, end: int, candidate: np.void) -> None:
    """Find the part of the query that aligns to these columns."""
    candidate["region_start"], candidate["region_width"] = start, end - start
    for segment in segments:
        shared = overlap(segment[1], segment[1] + segment[2], start, end)
        if shared:
            position = segment[0] + max(start - segment[1], 0)
            if candidate["region_aligned"] == 0:
                candidate["start"] = position
            candidate["end"] = position + shared
            candidate["region_aligned"] += shared


@kernel
def _compete(
    hits: np.ndarray, measures: np.ndarray, family_labels: FamilyLabels, sizes: np.ndarray, c: np.recarray
) -> None:
    """Tally the hits on the candidate's region, which come best first."""
    top = 0
    for index in range(len(hits)):
        hit, measured = hits[index], measures[index]
        c.protein_score = max(c.protein_score, hit.score)
        if not is_on_region(hit, c):
            continue
        top = max(top, hit.score)
        vote = (hit.score / top) ** 4
        member_vote = vote * sizes[hit.family]
        identity = measured.identical / measured.aligned
        c.all_votes += vote
        c.all_member_votes += member_vote
        if carries(hit, family_labels, c.label, c.fragment):
            if c.supporters == 1:
                c.second_score, c.second_pair, c.second_identity = hit.score, measured.pair_score, identity
            if c.supporters == 0 or measured.pair_score > c.own_pair:
                c.nearest = index
            c.own_score, c.own_pair = max(c.own_score, hit.score), max(c.own_pair, measured.pair_score)
            c.own_identity = max(c.own_identity, identity)
            c.supporters += 1
            c.votes += vote
            c.member_votes += member_vote
            continue
        c.competitors += 1
        c.ahead += c.supporters == 0
        c.rival_density = max(c.rival_density, hit.score / max(hit.end - hit.start, c.end - c.start))
        if family_labels.is_enzyme[hit.family]:
            c.rival_score = max(c.rival_score, hit.score)
            if measured.pair_score > c.rival_pair:
                c.rival_pair, c.rival_identity = measured.pair_score, identity
        else:
            c.decoy_score = max(c.decoy_score, hit.score)
            if measured.pair_score > c.decoy_pair:
                c.decoy_pair, c.decoy_identity = measured.pair_score, identity
