"""Finds catalytic residues that a protein has lost."""

import numpy as np

from rmotif.calling.candidates import carries
from rmotif.calling.features import Scanned
from rmotif.calling.labels import FamilyLabels
from rmotif.kernels.compiler import kernel
from rmotif.motifs.blocks import WIDTH
from rmotif.motifs.library import Library
from rmotif.motifs.matching import window_score
from rmotif.search.alphabet import AMINO_ACIDS, STANDARD, group_of
from rmotif.search.profiles import profile_base

# A residue counts as substituted only where the alignment around it leaves no doubt which residue it is.
_MIN_CLEARANCE = 3  # Aligned residues between it and a gap or an end.
_MIN_WINDOW_SCORE = 20
_MOST_LISTED = 8
# The others can only lend their backbone to a reaction, and so can whatever replaces them.
_REACTIVE_SIDE_CHAINS = group_of("CDEGHKNPQRSTWY")


def lost_sites(library: Library, scan: Scanned, family_labels: FamilyLabels, calls: np.ndarray) -> dict[int, str]:
    """For those of these candidates that have lost catalytic residues, the substitutions, such as H57A."""
    lost = np.full((len(calls), _MOST_LISTED, 3), -1, np.int32)
    _find(library, scan, family_labels, calls, np.searchsorted(scan.found.hits["query"], calls["query"]), lost)
    having = np.flatnonzero(lost[:, 0, 1] >= 0)
    return {
        call: ",".join(f"{AMINO_ACIDS[was]}{at + 1}{AMINO_ACIDS[now]}" for was, at, now in sites if at >= 0)
        for call, sites in zip(having.tolist(), lost[having].tolist(), strict=True)
    }


@kernel
def _counterpart(segments: np.ndarray, known: int, place: int, clearance: int) -> int:
    """The column of a position (known = 0) or the position of a column (known = 1); -1 if it is not aligned."""
    for segment in segments:
        if segment[known] + clearance <= place < segment[known] + segment[2] - clearance:
            return int(place - segment[known] + segment[1 - known])
    return -1


@kernel
def _find(
    library: Library,
    scan: Scanned,
    family_labels: FamilyLabels,
    calls: np.ndarray,
    first_hit: np.ndarray,
    lost: np.ndarray,
) -> None:
    first_column, columns, sites = library.alignments.first_column, library.columns, library.sites
    hits, segments = scan.found
    for index in range(len(calls)):
        call, count = calls[index], 0
        if call.hit < 0:
            continue
        hit = hits[call.hit]
        family = np.int64(hit.family)
        sequence = scan.queries.residues[scan.queries.offsets[hit.query] : scan.queries.offsets[hit.query + 1]]
        offset, width = first_column[family], first_column[family + 1] - first_column[family]
        profile = columns.profile[profile_base(first_column, family) :]
        for site in range(sites.first_site[family], sites.first_site[family + 1]):
            column = np.int64(sites.column[site])
            usual = columns.observed[offset + column]
            if not sites.active[site] or usual & _REACTIVE_SIDE_CHAINS == 0 or usual & (usual - 1):
                continue
            position = _counterpart(segments[hit.first_segment : hit.end_segment], 1, column, _MIN_CLEARANCE)
            if (
                not call.start <= position < call.end
                or sequence[position] >= STANDARD
                or usual >> sequence[position] & 1
            ):
                continue
            residue = sequence[position]
            around = window_score(sequence, profile, width, position - WIDTH // 2, column - WIDTH // 2)
            doubtful = around - profile[residue * width + column] < _MIN_WINDOW_SCORE
            # Nor is it a loss if another family does the same job with this residue.
            for other in hits[first_hit[index] :]:
                if doubtful or other.query != hit.query:
                    break
                if 2 * other.score > hit.score and carries(other, family_labels, call.label):
                    theirs = _counterpart(segments[other.first_segment : other.end_segment], 0, position, 0)
                    doubtful = theirs >= 0 and columns.observed[first_column[other.family] + theirs] >> residue & 1 == 1
            if not doubtful and count < lost.shape[1]:
                lost[index, count, 0] = columns.consensus[offset + column]
                lost[index, count, 1], lost[index, count, 2] = position, residue
                count += 1
