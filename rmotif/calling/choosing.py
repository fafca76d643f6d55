"""Chooses the calls among the candidates: several for one protein must be several activities, not alternatives."""

import numpy as np

from rmotif.calling.candidates import carries
from rmotif.calling.labels import FamilyLabels
from rmotif.kernels.compiler import kernel
from rmotif.search.hits import overlap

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


def are_apart(candidates: np.ndarray, calls: np.ndarray, labels: np.ndarray | None = None) -> np.ndarray:
    """Per candidate, whether it lies beside all its query's calls, and has none of the `labels` given for those."""
    order, apart = np.argsort(calls["query"], kind="stable"), np.ones(len(candidates), bool)
    labels = np.full(len(calls), -1) if labels is None else labels
    first = np.searchsorted(calls["query"][order], candidates["query"])
    _mark_apart(candidates, calls.take(order), labels[order].astype(np.int64), first, apart)
    return apart


@kernel
def _are_separate(one: np.void, other: np.void) -> bool:
    shared = overlap(one["start"], one["end"], other["start"], other["end"])
    return bool(shared <= _MAX_OVERLAP * min(one["end"] - one["start"], other["end"] - other["start"]))


@kernel
def _mark_apart(
    candidates: np.ndarray, calls: np.ndarray, labels: np.ndarray, first: np.ndarray, apart: np.ndarray
) -> None:
    for index in range(len(candidates)):
        for call in range(first[index], len(calls)):
            if calls[call].query != candidates[index].query:
                break
            apart[index] &= _are_separate(candidates[index], calls[call]) and labels[call] != candidates[index].label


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
            if not chosen[earlier] or _are_separate(this, that):
                continue
            together = False
            for hit in hits[first_hit[index] :]:
                if hit.query != this.query or hit.score < _MIN_SCORE_SHARE * this.own_score:
                    break
                together |= carries(hit, family_labels, this.label, this.fragment) and carries(
                    hit, family_labels, that.label, that.fragment
                )
            chosen[index] &= together
