"""What became of the reference's own proteins that hit a candidate's families as the query does.

A score of 100 bits means much in a family that only its own kind resembles, and little in a crowded superfamily.
"""

import numpy as np

from rmotif.calling.candidates import supports
from rmotif.calling.labels import FamilyLabels
from rmotif.kernels.compiler import kernel
from rmotif.motifs.library import Relatives
from rmotif.search.hits import Hits, overlap

_MOST_FAMILIES = 6
_MIN_CORE_SCORE = 80  # Half bits, for a relative with the label to show which columns matter.
_SLACK = 1.2  # A relative's score counts in full if the query's hit has most of its columns.

KINDS = ("kin", "rivals", "decoys")  # Relatives with the label, other enzymes, and non-enzymes.
# Votes per kind: of relatives that score about as the query does, less, and more; and the best family's best score.
TALLY = np.dtype(
    [(name, np.float32, len(KINDS)) for name in ("alike", "weaker", "stronger", "best")]
    + [(name, np.float32) for name in ("core_covered", "core_votes", "family_votes")]
)


def tally_relatives(relatives: Relatives, found: Hits, labels: FamilyLabels, candidates: np.ndarray) -> np.ndarray:
    tallies = np.zeros(len(candidates), TALLY)
    order = np.argsort(candidates["label"])  # The same families' relatives then stay in the CPU's cache.
    _tally(relatives, found.hits, labels, candidates, order, tallies)
    return tallies


@kernel
def _kind(labels: FamilyLabels, family: int, label: int) -> int:
    """A place in KINDS, or -1 for an enzyme whose numbers are too partial to tell."""
    first, end = labels.first[family], labels.first[family + 1]
    for entry in range(first, end):
        if labels.label[entry] == label:
            return 0
    return 1 if first < end else -1 if labels.is_enzyme[family] else 2


@kernel
def _tally(
    relatives: Relatives,
    hits: np.ndarray,
    labels: FamilyLabels,
    candidates: np.ndarray,
    order: np.ndarray,
    tallies: np.ndarray,
) -> None:
    for index in order:
        candidate, tally, families = candidates[index], tallies[index], 0
        for hit in hits[candidate.hit if candidate.hit >= 0 else len(hits) :]:
            if hit.query != candidate.query or families == _MOST_FAMILIES:
                break
            if not supports(hit, labels, candidate):
                continue
            vote = (hit.score / candidate.own_score) ** 4
            for relative in range(relatives.first_relative[hit.family], relatives.first_relative[hit.family + 1]):
                kind = _kind(labels, relatives.family[relative], candidate.label)
                first, end = relatives.first_column[relative], relatives.end_column[relative]
                shared = overlap(hit.first_column, hit.end_column, first, end)
                if kind == 0 and relatives.score[relative] >= _MIN_CORE_SCORE:
                    tally.core_covered += vote * shared / (end - first)
                    tally.core_votes += vote
                if kind < 0 or 2 * shared < min(hit.end_column - hit.first_column, end - first):
                    continue
                score = relatives.score[relative] * min(1.0, _SLACK * shared / (end - first))
                tally.alike[kind] += vote * (min(score, hit.score) / max(score, hit.score)) ** 4
                tally.weaker[kind] += vote * (score <= hit.score)
                tally.stronger[kind] += vote * (score > hit.score)
                if families == 0:
                    tally.best[kind] = max(tally.best[kind], score)
            tally.family_votes += vote
            families += 1
