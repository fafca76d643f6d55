"""How a protein fits the motifs and sites of a family that it has hit."""

from typing import NamedTuple

import numpy as np

from rmotif.kernels.compiler import kernel
from rmotif.kernels.vectors import CACHE_LINE, count_bits, prefetch
from rmotif.motifs.blocks import WIDTH
from rmotif.motifs.library import Library
from rmotif.search.alphabet import ANY, STANDARD, UNKNOWN, Sequences
from rmotif.search.hits import Hits, lay_out, positions_for, prefetch_query
from rmotif.search.profiles import profile_base

MIN_MOTIF_SCORE = 20  # Half bits at which a motif counts as found.
MOTIFS_SHOWN = 6
_REACTIVE_FIRST = 1000
SHIFTS = (-5, 2)

FIT = np.dtype(
    [
        (name, np.int32)
        for name in (
            "motifs",  # Within the aligned part.
            "motifs_found",
            "motif_score",
            "motif_expected",
            "groups",  # Aligned motif columns that admit several residues, but not all.
            "groups_fit",
            "invariants",
            "invariants_fit",
            "sites",
            "sites_kept",
            "shifted_score",  # Out of register, which only a biased composition scores in.
        )
    ]
)
FOUND_MOTIF = np.dtype([(name, np.int32) for name in ("key", "start", "score", "merit")])


class MotifMatches(NamedTuple):
    fits: np.ndarray  # Per hit.
    best: (
        np.ndarray
    )  # Per hit, its best motifs between its `start` and `end`, reactive first. Unused ones have merit 0.


def match_motifs(library: Library, queries: Sequences, found: Hits, most: int = MOTIFS_SHOWN) -> MotifMatches:
    matches = MotifMatches(np.zeros(len(found.hits), FIT), np.zeros((len(found.hits), most), FOUND_MOTIF))
    _match(library, queries, found, found.by_family(), positions_for(found), matches)
    return matches


@kernel
def window_score(sequence: np.ndarray, profile: np.ndarray, width: int, start: int, column: int) -> int:
    """The ungapped score of 15 residues from `start` against the columns from `column`."""
    score = 0
    for offset in range(max(0, -start, -column), min(WIDTH, len(sequence) - start, width - column)):
        score += profile[np.uint64(sequence[np.uint64(start + offset)] * width + column + offset)]
    return score


@kernel
def _motif_start(positions: np.ndarray, first_column: int, end_column: int, column: int, length: int) -> int:
    """Where the motif that starts at a column lies in the query, going by its middle; -1 if it is not all there."""
    middle = column + WIDTH // 2
    start = positions[middle] - WIDTH // 2 if first_column <= middle < end_column else -1
    return start if 0 <= start <= length - WIDTH else -1


@kernel
def _prefetch_family(library: Library, hit: np.void) -> None:
    """Fetching the aligned part of a profile in order is faster than missing it piece by piece."""
    first_column, motifs, family = library.alignments.first_column, library.motifs, np.int64(hit["family"])
    base, width = profile_base(first_column, family), first_column[family + 1] - first_column[family]
    prefetch(motifs.start, motifs.first_motif[family])
    prefetch(motifs.site_group, motifs.first_motif[family])
    for motif in range(motifs.first_motif[family], motifs.first_motif[family + 1]):
        prefetch(motifs.groups, motif * WIDTH)
    for column in range(hit["first_column"], hit["end_column"] + CACHE_LINE // 2, CACHE_LINE):
        prefetch(library.columns.expected, first_column[family] + column)
    for row in range(base, base + STANDARD * width, width):
        for column in range(hit["first_column"], hit["end_column"] + CACHE_LINE // 2, CACHE_LINE):
            prefetch(library.columns.profile, row + column)


@kernel
def _match(
    library: Library, queries: Sequences, found: Hits, order: np.ndarray, positions: np.ndarray, matches: MotifMatches
) -> None:
    first_column, columns = library.alignments.first_column, library.columns
    motifs, sites = library.motifs, library.sites
    for turn, index in enumerate(order):
        hit, fit = found.hits[index], matches.fits[index]
        family, first, end = np.int64(hit.family), np.int64(hit.first_column), np.int64(hit.end_column)
        sequence = queries.residues[queries.offsets[hit.query] : queries.offsets[hit.query + 1]]
        offset, width = first_column[family], first_column[family + 1] - first_column[family]
        coming = found.hits[order[min(turn + 1, len(order) - 1)]]
        prefetch_query(queries, found, coming)
        if coming.family != family:
            _prefetch_family(library, coming)
        profile = library.columns.profile[profile_base(first_column, family) :]
        lay_out(found.segments[hit.first_segment : hit.end_segment], positions)

        for motif in range(motifs.first_motif[family], motifs.first_motif[family + 1]):
            column = np.int64(motifs.start[motif])
            start = _motif_start(positions, first, end, column, len(sequence))
            if start < 0:
                continue
            # Bit sets over the motif's columns keep this loop free of branches.
            score = expected = fitting = invariant = anything = 0
            for place in range(WIDTH):
                residue, group = sequence[np.uint64(start + place)], motifs.groups[np.uint64(motif), place]
                score += profile[np.uint64(residue * width + column + place)]
                expected += columns.expected[np.uint64(offset + column + place)]
                fitting |= (group >> residue & 1) << place
                invariant |= (group & (group - 1) == 0) << place
                anything |= (group == ANY) << place
            variable = (1 << WIDTH) - 1 - invariant - anything
            fit.motifs += 1
            fit.motifs_found += score >= MIN_MOTIF_SCORE
            fit.motif_score += max(score, 0)
            fit.motif_expected += expected // 4
            fit.invariants += count_bits(invariant)
            fit.invariants_fit += count_bits(invariant & fitting)
            fit.groups += count_bits(variable)
            fit.groups_fit += count_bits(variable & fitting)
            if score >= MIN_MOTIF_SCORE and hit.start <= start + WIDTH // 2 < hit.end:
                merit = score + _REACTIVE_FIRST * (motifs.site_group[motif] > 0)
                _insert(matches.best[index], motif, start, score, merit)

        for segment in found.segments[hit.first_segment : hit.end_segment]:
            for shift in SHIFTS:
                start, score = segment[0] + shift, 0
                for step in range(max(-start, 0), min(segment[2], len(sequence) - start)):
                    score += profile[np.uint64(sequence[np.uint64(start + step)] * width + segment[1] + step)]
                fit.shifted_score += score

        for site in range(sites.first_site[family], sites.first_site[family + 1]):
            column = np.int64(sites.column[site])
            fit.sites += 1
            if first <= column < end and positions[column] >= 0:
                residue = sequence[positions[column]]
                fit.sites_kept += residue == UNKNOWN or columns.observed[offset + column] >> residue & 1


@kernel
def _insert(best: np.ndarray, motif: int, start: int, score: int, merit: int) -> None:
    place = len(best) - 1
    if merit <= best[place].merit:
        return
    while place and best[place - 1].merit < merit:
        best[place] = best[place - 1]
        place -= 1
    best[place].key, best[place].start, best[place].score, best[place].merit = motif, start, score, merit
