"""Chooses the calls among the candidates: several for one protein must be several activities, not alternatives."""

import numpy as np

from rmotif.calling.candidates import carries
from rmotif.calling.labels import FamilyLabels
from rmotif.kernels.compiler import kernel

_MAX_OVERLAP = 0.3  # Of the shorter region, for two calls to be separate domains.
_MIN_SCORE_SHARE = 0.5  # Of a candidate's own score, for a family with both activities to vouch for the pair.


def choose(
    candidates: np.ndarray, confidence: np.ndarray, threshold: float, hits: np.ndarray, family_labels: FamilyLabels
) -> np.ndarray:
    """The places of the candidates to call, by query and falling confidence."""
    sure = np.flatnonzero(confidence >= threshold)
    sure = sure[np.lexsort((-confidence[sure], candidates["query"][sure]))]
    chosen = np.ones(len(sure), bool)
    _drop_alternatives(
        candidates.take(sure), hits, np.searchsorted(hits["query"], candidates["query"][sure]), family_labels, chosen
    )
    return np.asarray(sure[chosen])


@kernel
def _drop_alternatives(
    candidates: np.ndarray, hits: np.ndarray, first_hit: np.ndarray, family_labels: FamilyLabels, chosen: np.ndarray
) -> None:
    for index in range(len(candidates)):
        this = candidates[index]
        for earlier in range(index - 1, -1, -1):
            that = candidates[earlier]
            if that.query != this.query:
                break
            shared = min(this.end, that.end) - max(this.start, that.start)
            if not chosen[earlier] or shared <= _MAX_OVERLAP * min(this.end - this.start, that.end - that.start):
                continue
            together = False
            for hit in hits[first_hit[index] :]:
                if hit.query != this.query or hit.score < _MIN_SCORE_SHARE * this.own_score:
                    break
                together |= carries(hit, family_labels, this.label) and carries(hit, family_labels, that.label)
            chosen[index] &= together
