"""The scan: a protein's anchors are chained per family, and the families with the best chains are aligned."""

from typing import NamedTuple

import numpy as np

from rmotif.kernels.compiler import kernel
from rmotif.search.alphabet import Sequences
from rmotif.search.anchors import Anchoring, anchoring_for, find_anchors
from rmotif.search.banded import Band, align, band_for
from rmotif.search.chains import chain, follow
from rmotif.search.hits import HIT, Hits
from rmotif.search.profiles import Alignments, Columns, profile_base
from rmotif.search.screening import rough_score
from rmotif.search.seeds import SeedIndex
from rmotif.search.sensitivity import FAST, Sensitivity

MIN_SCORE = 56
_BEYOND_CHANCE = 60  # A weaker chain is screened before it is aligned.
_REACH = 60  # How far beyond its anchors a family is taken to match, before it is aligned.
_TRAILING_PER_DENSITY = 0.3  # How fast the bar for rivals rises with the best chain's score per residue.

_SHORTLISTED = np.dtype([(name, np.int32) for name in ("family", "anchor", "total", "start", "end")])


class Targets(NamedTuple):
    """The families to search."""

    alignments: Alignments
    columns: Columns
    seeds: SeedIndex


class _Work(NamedTuple):
    anchoring: Anchoring
    shortlist: np.ndarray
    band: Band


def scan(
    targets: Targets, queries: Sequences, sensitivity: Sensitivity = FAST, chosen: np.ndarray | None = None
) -> Hits:
    """The hits of all queries, or of those at the chosen places."""
    chosen = np.arange(len(queries.offsets) - 1) if chosen is None else chosen
    depth = sensitivity.depth
    lengths = queries.offsets[chosen + 1] - queries.offsets[chosen]
    longest = int(lengths.max(initial=0))
    first_column, columns = targets.alignments.first_column, targets.columns
    work = _Work(
        anchoring_for(columns, longest),
        np.empty(_shortlist_size(longest, depth), _SHORTLISTED),
        band_for(longest),
    )
    # Room for the worst case; the pages that stay untouched cost nothing.
    hits = np.empty(int(_shortlist_size(lengths, depth).sum()), HIT)
    segments = np.empty((depth * lengths.sum() // 2 + longest + 1, 3), np.int32)
    count, used = _scan(queries, chosen, targets.seeds, first_column, columns, sensitivity, work, hits, segments)
    return Hits(hits.take(np.arange(count)), segments[:used].copy())


def _shortlist_size(length: int | np.ndarray, depth: int) -> np.ndarray:
    return np.asarray(depth * (4 + length // 200))


@kernel
def _scan(
    queries: Sequences,
    wanted: np.ndarray,
    seeds: SeedIndex,
    first_column: np.ndarray,
    columns: Columns,
    sensitivity: Sensitivity,
    work: _Work,
    hits: np.ndarray,
    segments: np.ndarray,
) -> tuple[int, int]:
    count = used = 0
    depth, profile = sensitivity.depth, columns.profile
    anchoring, shortlist, band = work.anchoring, work.shortlist, work.band
    for query in wanted:
        sequence = queries.residues[queries.offsets[query] : queries.offsets[query + 1]]
        touched = find_anchors(sequence, seeds, first_column, columns, sensitivity, anchoring)
        ranked = _rank(anchoring, touched, sensitivity.min_chain, shortlist[: depth * (4 + len(sequence) // 200)])
        chosen = shortlist[: _choose(anchoring.anchors, shortlist[:ranked], sensitivity, len(sequence), band.guide)]
        first_hit, limit = count, used + depth * len(sequence) // 2
        for candidate in chosen:
            family = np.int64(candidate.family)
            base, width = profile_base(first_column, family), first_column[family + 1] - first_column[family]
            anchors = follow(anchoring.anchors, np.int64(candidate.anchor), band.guide)
            if candidate.total < _BEYOND_CHANCE:
                consensus, (position, diagonal) = (
                    columns.consensus[first_column[family] :][:width],
                    band.guide[anchors // 2],
                )
                rough = rough_score(anchoring.own_profile, len(sequence), consensus, position, diagonal)
                if rough < sensitivity.min_rough_score:
                    continue
            score, pieces = align(sequence, profile, base, width, band, anchors, segments[used:])
            if score < MIN_SCORE or used + pieces > limit:
                continue
            place = count
            while place > first_hit and hits[place - 1].score < score:
                hits[place] = hits[place - 1]
                place -= 1
            hit, last = hits[place], segments[used + pieces - 1]
            hit.query, hit.family, hit.score, hit.first_segment, hit.end_segment = (
                query,
                family,
                score,
                used,
                used + pieces,
            )
            hit.start, hit.first_column = segments[used, 0], segments[used, 1]
            hit.end, hit.end_column = last[0] + last[2], last[1] + last[2]
            count, used = count + 1, used + pieces
    return count, used


@kernel
def _rank(work: Anchoring, touched: int, min_chain: int, shortlist: np.ndarray) -> int:
    """Fill the shortlist with the families that have the best chains, best first, and clear work.latest."""
    count = 0
    for family in work.touched[:touched]:
        anchor = chain(work.anchors, np.int64(work.latest[family]))
        work.latest[family] = -1
        total = work.anchors[anchor].total
        if total < min_chain or (count == len(shortlist) and total <= shortlist[count - 1].total):
            continue
        count = min(count + 1, len(shortlist))
        place = count - 1
        while place > 0 and shortlist[place - 1].total < total:
            shortlist[place] = shortlist[place - 1]
            place -= 1
        shortlist[place].family, shortlist[place].anchor, shortlist[place].total = family, anchor, total
    return count


@kernel
def _choose(
    anchors: np.ndarray, shortlist: np.ndarray, sensitivity: Sensitivity, length_of_query: int, guide: np.ndarray
) -> int:
    """Move to the front the families worth rescoring: the best few for each part of the protein."""
    count = 0
    for index in range(len(shortlist)):
        candidate = shortlist[index]
        length = follow(anchors, np.int64(candidate.anchor), guide)
        candidate.start, candidate.end = guide[0, 0] - _REACH, guide[length - 1, 0] + _REACH
        rivals = best = 0
        for chosen in shortlist[:count]:
            shared = min(chosen.end, candidate.end) - max(chosen.start, candidate.start)
            if 2 * shared > candidate.end - candidate.start:
                rivals, best = rivals + 1, max(best, chosen.total)
        trailing = max(
            sensitivity.trailing[0], min(_TRAILING_PER_DENSITY * best / length_of_query, sensitivity.trailing[1])
        )
        if rivals < sensitivity.depth and candidate.total >= trailing * best:
            shortlist[count] = candidate
            count += 1
    return count
