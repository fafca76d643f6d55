"""Whether a protein has a candidate's catalytic machinery: its residues may be substituted, or not be there at all."""

import numpy as np

from rmotif.calling.candidates import supports
from rmotif.calling.features import Scanned
from rmotif.calling.labels import FamilyLabels
from rmotif.kernels.compiler import kernel
from rmotif.motifs.blocks import WIDTH
from rmotif.motifs.library import Library
from rmotif.motifs.matching import window_score
from rmotif.search.alphabet import AMINO_ACIDS, STANDARD, group_of
from rmotif.search.profiles import profile_base

_MIN_SCORE_SHARE = 0.5  # Of a candidate's best hit, for another family to say what the machinery is.
_MIN_WITNESS = 80  # Half bits, for a family to say which residues are tolerated.
_MIN_CLEARANCE = 3  # Aligned residues between a site and a gap or an end, to leave no doubt which residue it is.
_MIN_WINDOW_SCORE = 20  # Of the residues around it, for the same reason.
_CLOSE = 0.6  # Identity from which the mechanism is the family's, and an alignment ends only where the likeness does,
_FRAYED = 25  # give or take this many residues.
_STRETCH = 1.3  # A remote protein can reach a site in this much less room than the family takes.
_REMOTE = 0.38  # Identity below which one family cannot tell how a protein works.
_MANY_FAMILIES = 5  # That all keep a residue, for even a remote protein to need it.
_MOST_LISTED = 8
# The others can only lend their backbone to a reaction, and so can whatever replaces them.
_CATALYTIC = group_of("CDEGHKNPQRSTWY")
_POLAR = group_of("CDEHKNQRSTY")  # A remote enzyme may well use one of these in another's place.

# Pairs with the same reactive group. Only in a near copy of a known enzyme is one for the other a loss.
_TWINS, _NEAR_COPY = tuple(map(group_of, ("DE", "ST", "KR"))), 0.8

_ABSENT = -1  # In place of a residue.
# `position` is the query's, or for an absent site the family's column.
_LOSS = np.dtype([(name, np.int32) for name in ("usual", "position", "residue")])


def lost_sites(library: Library, scan: Scanned, labels: FamilyLabels, candidates: np.ndarray) -> dict[int, str]:
    """For those of these candidates that lack catalytic residues, which: H57A if substituted, or H57 absent."""
    losses = np.full((len(candidates), _MOST_LISTED), -1, _LOSS)
    _find(library, scan, labels, candidates, losses)
    having = np.flatnonzero(losses["usual"][:, 0] >= 0)
    return {
        candidate: ",".join(_name(*loss) for loss in own if loss[0] >= 0)
        for candidate, own in zip(having.tolist(), losses[having].tolist(), strict=True)
    }


def is_absence(lost_site: str) -> bool:
    return lost_site.endswith("absent")


def _name(usual: int, position: int, residue: int) -> str:
    return f"{(AMINO_ACIDS + 'X')[usual]}{position + 1}{' absent' if residue == _ABSENT else AMINO_ACIDS[residue]}"


@kernel
def _counterpart(segments: np.ndarray, known: int, place: int, clearance: int) -> int:
    """The column of a position (known = 0) or the position of a column (known = 1); -1 if it is not aligned."""
    for segment in segments:
        if segment[known] + clearance <= place < segment[known] + segment[2] - clearance:
            return int(place - segment[known] + segment[1 - known])
    return -1


@kernel
def _is_catalytic(library: Library, labels: FamilyLabels, family: int, site: int, label: int, active: bool) -> bool:
    """Whether a site is of this kind, and in the part of its family that carries the label."""
    for entry in range(labels.first[family], labels.first[family + 1]):
        if labels.label[entry] == label and labels.start[entry] <= library.sites.column[site] < labels.end[entry]:
            return bool(library.sites.active[site] == active)
    return False


@kernel
def _best_with_sites(library: Library, hits: np.ndarray, labels: FamilyLabels, candidate: np.void, active: bool) -> int:
    for index in range(candidate["hit"], len(hits)):
        hit = hits[index]
        if hit.query != candidate["query"] or hit.score < _MIN_SCORE_SHARE * candidate["own_score"]:
            break
        if supports(hit, labels, candidate):
            for site in range(library.sites.first_site[hit.family], library.sites.first_site[hit.family + 1]):
                if _is_catalytic(library, labels, hit.family, site, candidate["label"], active):
                    return index
    return -1


@kernel
def _is_absent(
    library: Library, scan: Scanned, labels: FamilyLabels, candidate: np.void, index: int, column: int
) -> bool:
    """Whether the query has no place for a column of a hit's family, and no other family does without it either."""
    hit, measured, first_column = scan.found.hits[index], scan.measures[index], library.alignments.first_column
    close = measured.identical >= _CLOSE * measured.aligned
    if measured.identical < _REMOTE * measured.aligned:
        return False
    if hit.first_column <= column < hit.end_column:
        for after in range(hit.first_segment + 1, hit.end_segment):
            left, right = scan.found.segments[after - 1], scan.found.segments[after]
            if left[1] + left[2] <= column < right[1]:
                return bool(close and right[1] - right[0] > left[1] - left[0] + _FRAYED)
        return False
    length, at_end = scan.queries.offsets[hit.query + 1] - scan.queries.offsets[hit.query], column >= hit.end_column
    needed, room = (
        (column + 1 - hit.end_column, length - hit.end) if at_end else (hit.first_column - column, hit.start + 0)
    )
    if needed <= (min(room, _FRAYED) if close else _STRETCH * room):
        return False
    for other in scan.found.hits[candidate["hit"] :]:
        if other.query != hit.query or other.score < _MIN_SCORE_SHARE * candidate["own_score"]:
            break
        if other.family != hit.family and supports(other, labels, candidate):
            width = first_column[other.family + 1] - first_column[other.family]
            # As a subunit does, whose relatives are fused to the one with the site.
            beyond = (
                width - other.end_column + other.end - hit.end
                if at_end
                else other.first_column - other.start + hit.start
            )
            if 2 * beyond < needed:
                return False
    return True


@kernel
def _witnesses(
    library: Library, scan: Scanned, labels: FamilyLabels, candidate: np.void, position: int
) -> tuple[int, int]:
    """The residues that the candidate's families have at a position of the query, and how many families that is."""
    residues = families = 0
    for hit in scan.found.hits[candidate["hit"] :]:
        if hit.query != candidate["query"] or hit.score < _MIN_WITNESS:
            break
        column = _counterpart(scan.found.segments[hit.first_segment : hit.end_segment], 0, position, 0)
        if column >= 0 and supports(hit, labels, candidate):
            residues |= library.columns.observed[library.alignments.first_column[hit.family] + column]
            families += 1
    return residues, families


@kernel
def _substitution(
    library: Library, scan: Scanned, labels: FamilyLabels, candidate: np.void, index: int, column: int, loss: np.void
) -> bool:
    """Whether the query has a residue that will not do at an active site. If so, it is written to `loss`."""
    hit, measured, first_column = scan.found.hits[index], scan.measures[index], library.alignments.first_column
    sequence = scan.queries.residues[scan.queries.offsets[hit.query] : scan.queries.offsets[hit.query + 1]]
    offset, width = first_column[hit.family], first_column[hit.family + 1] - first_column[hit.family]
    usual = library.columns.observed[offset + column]
    position = _counterpart(scan.found.segments[hit.first_segment : hit.end_segment], 1, column, _MIN_CLEARANCE)
    if position < 0 or usual & _CATALYTIC == 0 or usual & (usual - 1):
        return False
    residue = sequence[position]
    if residue >= STANDARD or usual >> residue & 1:
        return False
    profile = library.columns.profile[profile_base(first_column, np.int64(hit.family)) :]
    around = window_score(sequence, profile, width, position - WIDTH // 2, column - WIDTH // 2)
    tolerated, families = _witnesses(library, scan, labels, candidate, position)
    if around - profile[residue * width + column] < _MIN_WINDOW_SCORE or tolerated >> residue & 1:
        return False
    if usual | 1 << residue in _TWINS and measured.identical < _NEAR_COPY * measured.aligned:
        return False
    is_universal = tolerated == usual and families >= _MANY_FAMILIES
    if not is_universal and measured.identical < (_CLOSE if _POLAR >> residue & 1 else _REMOTE) * measured.aligned:
        return False
    loss["usual"], loss["position"], loss["residue"] = library.columns.consensus[offset + column], position, residue
    return True


@kernel
def _find(library: Library, scan: Scanned, labels: FamilyLabels, candidates: np.ndarray, losses: np.ndarray) -> None:
    """By the best family that has active sites. Failing one, binding sites mark the catalytic region."""
    sites = library.sites
    for place in range(len(candidates)):
        candidate, listed = candidates[place], losses[place]
        if candidate.hit < 0:
            continue
        index = _best_with_sites(library, scan.found.hits, labels, candidate, np.bool_(True))
        active = index >= 0
        index = index if active else _best_with_sites(library, scan.found.hits, labels, candidate, active)
        if index < 0:
            continue
        family = scan.found.hits[index].family
        known = absent = count = 0
        for site in range(sites.first_site[family], sites.first_site[family + 1]):
            if _is_catalytic(library, labels, family, site, candidate.label, active):
                column = np.int64(sites.column[site])
                known += 1
                absent += not candidate.fragment and _is_absent(library, scan, labels, candidate, index, column)
        # A remote relative may do with half of its active sites, but a near copy of a known enzyme may not.
        is_near_copy = scan.measures[index].identical >= _NEAR_COPY * scan.measures[index].aligned
        is_cut_off = 2 * absent + is_near_copy > known if active else absent == known
        for site in range(sites.first_site[family], sites.first_site[family + 1]):
            if count == _MOST_LISTED or not _is_catalytic(library, labels, family, site, candidate.label, active):
                continue
            column, loss = np.int64(sites.column[site]), listed[count]
            if not is_cut_off:
                count += active and _substitution(library, scan, labels, candidate, index, column, loss)
            elif _is_absent(library, scan, labels, candidate, index, column):
                loss.usual = library.columns.consensus[library.alignments.first_column[family] + column]
                loss.position, loss.residue = column, _ABSENT
                count += 1
