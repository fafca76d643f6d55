"""How a protein fits the motifs and sites of a family that it has hit."""

import numpy as np

from rmotif.motifs.alphabet import ANY, STANDARD, UNKNOWN, Sequences
from rmotif.motifs.blocks import WIDTH
from rmotif.motifs.compiled import CACHE_LINE, count_bits, kernel, prefetch
from rmotif.motifs.hits import Hits
from rmotif.motifs.library import Library
from rmotif.motifs.measures import Layout, lay_out, layout_for
from rmotif.motifs.profiles import profile_base

MIN_MOTIF_SCORE = 20  # Half bits at which a motif counts as found.
MOTIFS_SHOWN = 6
_REACTIVE_FIRST = 1000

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
        )
    ]
)
FOUND_MOTIF = np.dtype([(name, np.int32) for name in ("key", "start", "score", "merit")])


def fits_of(library: Library, queries: Sequences, found: Hits) -> np.ndarray:
    fits = np.zeros(len(found.hits), FIT)
    _fit(library, queries, found, layout_for(found.hits), fits)
    return fits


def motifs_found(library: Library, queries: Sequences, found: Hits, most: int = MOTIFS_SHOWN) -> np.ndarray:
    """Per hit, its best motifs between the hit's `start` and `end`, reactive ones first. Unused places have merit 0."""
    motifs = np.zeros((len(found.hits), most), FOUND_MOTIF)
    _list_motifs(library, queries, found, layout_for(found.hits), motifs)
    return motifs


@kernel
def window_score(sequence: np.ndarray, profile: np.ndarray, width: int, start: int, column: int) -> int:
    """The ungapped score of 15 residues from `start` against the columns from `column`."""
    score = 0
    for offset in range(max(0, -start, -column), min(WIDTH, len(sequence) - start, width - column)):
        score += profile[np.uint64(sequence[np.uint64(start + offset)] * width + column + offset)]
    return score


@kernel
def _motif_start(layout: Layout, first_column: int, end_column: int, column: int, length: int) -> int:
    """Where the motif that starts at a column lies in the query, going by its middle; -1 if it is not all there."""
    middle = column + WIDTH // 2
    start = layout.position[middle] - WIDTH // 2 if first_column <= middle < end_column else -1
    return start if 0 <= start <= length - WIDTH else -1


@kernel
def _fetch(profile: np.ndarray, width: int, hit: np.void) -> None:
    """Fetching the aligned part of a profile in order is faster than missing it piece by piece."""
    for row in range(0, STANDARD * width, width):
        for column in range(hit["first_column"], hit["end_column"] + CACHE_LINE // 2, CACHE_LINE):
            prefetch(profile, row + column)


@kernel
def _fit(library: Library, queries: Sequences, found: Hits, layout: Layout, fits: np.ndarray) -> None:
    first_column, columns = library.alignments.first_column, library.columns
    motifs, sites = library.motifs, library.sites
    for index in range(len(found.hits)):
        hit, fit = found.hits[index], fits[index]
        family, first, end = np.int64(hit.family), np.int64(hit.first_column), np.int64(hit.end_column)
        sequence = queries.residues[queries.offsets[hit.query] : queries.offsets[hit.query + 1]]
        offset, width = first_column[family], first_column[family + 1] - first_column[family]
        for motif in range(motifs.first_motif[family], motifs.first_motif[family + 1]):
            prefetch(motifs.groups, motif * WIDTH)
            prefetch(columns.expected, offset + motifs.start[motif])
        profile = library.columns.profile[profile_base(first_column, family) :]
        _fetch(profile, width, hit)
        lay_out(sequence, found.blocks[hit.first_block : hit.end_block], layout)

        for motif in range(motifs.first_motif[family], motifs.first_motif[family + 1]):
            column = np.int64(motifs.start[motif])
            start = _motif_start(layout, first, end, column, len(sequence))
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

        for site in range(sites.first_site[family], sites.first_site[family + 1]):
            column = np.int64(sites.column[site])
            fit.sites += 1
            if first <= column < end:
                residue = layout.residue[column]
                fit.sites_kept += residue == UNKNOWN or columns.observed[offset + column] >> residue & 1


@kernel
def _list_motifs(library: Library, queries: Sequences, found: Hits, layout: Layout, lists: np.ndarray) -> None:
    first_column, motifs = library.alignments.first_column, library.motifs
    for index in range(len(found.hits)):
        hit, best = found.hits[index], lists[index]
        family = np.int64(hit.family)
        width = first_column[family + 1] - first_column[family]
        sequence = queries.residues[queries.offsets[hit.query] : queries.offsets[hit.query + 1]]
        profile = library.columns.profile[profile_base(first_column, family) :]
        _fetch(profile, width, hit)
        lay_out(sequence, found.blocks[hit.first_block : hit.end_block], layout)
        for motif in range(motifs.first_motif[family], motifs.first_motif[family + 1]):
            column = np.int64(motifs.start[motif])
            start = _motif_start(layout, np.int64(hit.first_column), np.int64(hit.end_column), column, len(sequence))
            if start < 0 or not hit.start - 7 <= start < hit.end - 7:
                continue
            score = window_score(sequence, profile, width, start, column)
            merit, place = score + _REACTIVE_FIRST * (motifs.site_group[motif] > 0), len(best) - 1
            if score < MIN_MOTIF_SCORE or merit <= best[place].merit:
                continue
            while place and best[place - 1].merit < merit:
                best[place] = best[place - 1]
                place -= 1
            best[place].key, best[place].start, best[place].score, best[place].merit = motif, start, score, merit
