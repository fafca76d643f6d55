"""From the families' alignments to what each column holds and how it scores a residue."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from rmotif.kernels.arrays import frozen, in_parallel, offsets_of, spans
from rmotif.kernels.compiler import kernel
from rmotif.search.alphabet import BACKGROUND, BLOSUM62, CODES, GAP, SCORED, STANDARD, UNKNOWN, text_of
from rmotif.search.banded import MARGIN, sequence_profile
from rmotif.search.words import FAMILY_BLANK, LETTER_OF, LETTERS

PSEUDOCOUNTS = 5.0

_ODDS = (2.0 ** (BLOSUM62[:STANDARD, :STANDARD] / 2)).astype(np.float32)
# Half bits for the leading 14 bits of a float32's odds: faster than a logarithm, and the same on every machine.
_LEADING_BITS = ((np.arange(0x7F800000 >> 17, dtype=np.uint32) << 17) | 1 << 16).view(np.float32)
_SCORE_OF = np.clip(np.round(2 * np.log2(_LEADING_BITS)), -8, 15).astype(np.int8)


class Alignments(NamedTuple):
    """Every family's members as rows of residue codes, one code per column."""

    cells: np.ndarray
    first_cell: np.ndarray
    first_member: np.ndarray
    first_column: np.ndarray


class Columns(NamedTuple):
    """All families' columns, end to end."""

    profile: np.ndarray
    consensus: np.ndarray
    letter: np.ndarray  # The likeliest letter of the reduced alphabet.
    observed: np.ndarray  # The members' residues, as a substitution group.
    expected: np.ndarray  # A member's mean score, in eighths of a bit: the column's conservation.
    diversity: np.ndarray  # Per family: the mean number of different residues in a column.


def alignments_of(widths: np.ndarray, members: pa.Table) -> Alignments:
    """`members` is ordered by family, as in the family_members table."""
    sizes = np.bincount(members["family_id"].to_numpy(), minlength=len(widths))
    lower_case = bytes(range(ord("a"), ord("z") + 1))
    cells = text_of(members["alignment"]).residues.tobytes().translate(CODES.tobytes(), lower_case)
    padded = np.frombuffer(cells + bytes(MARGIN), np.uint8)  # Vector loads run past the last row.
    return Alignments(padded, offsets_of(sizes * widths), offsets_of(sizes), offsets_of(widths))


@kernel
def profile_base(first_column: np.ndarray, family: int) -> int:
    return MARGIN + SCORED * first_column[family]


def summarise(alignments: Alignments, threads: int) -> Columns:
    widths, sizes = np.diff(alignments.first_column), np.diff(alignments.first_member)
    total = int(widths.sum())
    columns = Columns(
        np.zeros(SCORED * total + 2 * MARGIN, np.int8),
        np.zeros(total + MARGIN, np.uint8),
        np.full(total + MARGIN, FAMILY_BLANK, np.uint8),
        np.empty(total, np.uint32),
        np.empty(total, np.int8),
        np.empty(len(widths), np.float32),
    )

    def work(span: tuple[int, int]) -> None:
        counts = np.empty((widths[slice(*span)].max(), 32), np.float32)
        weights = np.empty(sizes[slice(*span)].max(), np.float32)
        _summarise(alignments, span[0], span[1], counts, weights, np.empty(STANDARD, np.float32), columns)

    in_parallel(work, spans(len(widths), 500), threads)
    return columns._replace(diversity=frozen(columns.diversity))


@kernel
def _count(cells: np.ndarray, weights: np.ndarray, counts: np.ndarray) -> None:
    width = len(counts)
    counts[:] = 0
    for member in range(len(weights)):
        row = cells[member * width :]
        for column in range(width):
            counts[column, row[column]] += weights[member]


@kernel
def _weigh(cells: np.ndarray, weights: np.ndarray, counts: np.ndarray) -> float:
    """Henikoff's position-based weights, so that near copies count as one. Returns the family's diversity."""
    width, kinds_in_all = len(counts), 0
    weights[:] = 1
    _count(cells, weights, counts)
    for column in range(width):
        kinds = 0
        for residue in range(STANDARD):
            kinds += counts[column, residue] > 0
        kinds_in_all += max(kinds, 1)
        for residue in range(STANDARD):
            counts[column, residue] = 1 / max(kinds * counts[column, residue], 1)
        counts[column, UNKNOWN] = counts[column, GAP] = 0
    for member in range(len(weights)):
        row, weight = cells[member * width :], 0.0
        for column in range(width):
            weight += counts[column, row[column]]
        weights[member] = weight
    return kinds_in_all / width


@kernel
def _summarise(
    alignments: Alignments,
    first: int,
    end: int,
    all_counts: np.ndarray,
    all_weights: np.ndarray,
    odds: np.ndarray,
    columns: Columns,
) -> None:
    for family in range(first, end):
        start = alignments.first_column[family]
        width = alignments.first_column[family + 1] - start
        size = alignments.first_member[family + 1] - alignments.first_member[family]
        cells, base = alignments.cells[alignments.first_cell[family] :], profile_base(alignments.first_column, family)
        if size == 1:
            sequence_profile(cells[:width], columns.profile, base)
            columns.diversity[family] = 1
            for column in range(width):
                residue = cells[column]
                columns.consensus[start + column] = residue
                columns.letter[start + column] = LETTER_OF[residue] if residue < STANDARD else FAMILY_BLANK
                columns.observed[start + column] = 1 << residue if residue < STANDARD else 0
                columns.expected[start + column] = 4 * BLOSUM62[residue, residue]
            continue
        counts, weights = all_counts[:width], all_weights[:size]
        columns.diversity[family] = _weigh(cells, weights, counts)
        _count(cells, weights, counts)
        for column in range(width):
            scores = columns.profile[base + column :: width]
            _score_column(counts[column], columns.diversity[family] - 1, odds, scores, columns, start + column)


@kernel
def _score_column(
    counts: np.ndarray, evidence: float, odds: np.ndarray, scores: np.ndarray, columns: Columns, column: int
) -> None:
    """Log-odds of the weighted counts, blended with BLOSUM62's expectation the more, the less diverse the family."""
    total, observed = 0.0, 0
    for residue in range(STANDARD):
        total += counts[residue]
        observed |= (counts[residue] > 0) << residue
    present = total / max(total + counts[GAP], 1e-9)
    trust = evidence * present / (evidence * present + PSEUDOCOUNTS)
    for residue in range(STANDARD):
        counts[residue] /= max(total, 1e-9)
        odds[residue] = trust * counts[residue] / BACKGROUND[residue] if observed else 0.7
    for seen in range(STANDARD):
        if counts[seen] > 0:
            share = np.float32((1 - trust) * counts[seen])
            for residue in range(STANDARD):
                odds[residue] += share * _ODDS[seen, residue]
    expected, consensus, by_letter = 0.0, 0, counts[STANDARD : STANDARD + LETTERS]
    by_letter[:] = 0
    for residue in range(STANDARD):
        scores[residue] = _SCORE_OF[np.float32(odds[residue]).view(np.uint32) >> 17]
        expected += counts[residue] * scores[residue]
        by_letter[LETTER_OF[residue]] += counts[residue]
        if counts[residue] * odds[residue] > counts[consensus] * odds[consensus]:
            consensus = residue
    scores[UNKNOWN] = -1
    letter = 0
    for other in range(LETTERS):
        if by_letter[other] > by_letter[letter]:
            letter = other
    columns.consensus[column] = consensus if observed else UNKNOWN
    columns.letter[column] = letter if observed else FAMILY_BLANK
    columns.observed[column] = observed
    columns.expected[column] = round(4 * expected * present)
