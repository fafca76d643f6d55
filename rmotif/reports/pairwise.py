"""A protein aligned to its nearest reference, with the sites that are known on that one's family."""

from collections.abc import Sequence
from dataclasses import dataclass

_MOST_CELLS = 50_000_000  # The aligner keeps a few bytes for each pair of residues.


@dataclass(frozen=True)
class Site:
    kind: str
    description: str | None
    nearest: str  # Residue and position, such as H57.
    own: str | None  # The protein's residue opposite it; None where it has a gap or the alignment does not reach.
    column: int | None  # In the alignment, from 0.

    @property
    def is_kept(self) -> bool:
        return self.own is not None and self.own[0] == self.nearest[0]


@dataclass(frozen=True)
class Alignment:
    nearest_id: str
    start: int
    nearest_start: int
    own: str  # With - for a gap.
    nearest: str
    sites: list[Site]


def align(
    sequence: str, region: tuple[int, int], nearest_id: str, row: str, sites: Sequence[tuple[int, str, str | None]]
) -> Alignment | None:
    """Align around `region`, from 1, to a family's member given as its A3M `row`. `sites` start with a column."""
    from Bio.Align import PairwiseAligner, substitution_matrices

    member = row.replace("-", "").upper()
    margin = max(len(member) - (region[1] - region[0]), 0)
    low = max(region[0] - 1 - margin, 0)
    part = sequence[low : region[1] + margin]
    if not 0 < len(part) * len(member) <= _MOST_CELLS:
        return None
    matrix = substitution_matrices.load("BLOSUM62")
    aligner = PairwiseAligner(mode="local", substitution_matrix=matrix, open_gap_score=-12, extend_gap_score=-1)
    scorable = ("".join(letter if letter in matrix.alphabet else "X" for letter in text) for text in (part, member))
    best = next(iter(aligner.align(*scorable)), None)
    if best is None:
        return None
    own, theirs = best.indices.tolist()
    column_of = {position: column for column, position in enumerate(theirs)}
    position_at = _positions(row)
    placed = []
    for family_column, kind, description in sites:
        if (position := position_at.get(family_column)) is not None:
            column = column_of.get(position)
            opposite = None if column is None or own[column] < 0 else f"{part[own[column]]}{low + own[column] + 1}"
            placed.append(Site(kind, description, f"{member[position]}{position + 1}", opposite, column))
    rows = ("".join(text[at] if at >= 0 else "-" for at in places) for text, places in ((part, own), (member, theirs)))
    return Alignment(nearest_id, low + own[0] + 1, theirs[0] + 1, next(rows), next(rows), placed)


def _positions(row: str) -> dict[int, int]:
    """For each of the family's columns, from 1, the member's residue there, from 0."""
    positions, column, residue = {}, 0, 0
    for letter in row:
        column += not letter.islower()
        if letter.isupper():
            positions[column] = residue
        residue += letter != "-"
    return positions
