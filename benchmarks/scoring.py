"""Micro-averaged accuracy over pairs of a protein and a complete EC number, the same for every tool."""

from typing import NamedTuple

import numpy as np

from benchmarks.corpus import Row, ecs_of


class Call(NamedTuple):
    protein_id: str
    ec: str
    confidence: float


class Accuracy(NamedTuple):
    precision: float
    recall: float
    f1: float
    recall_at_p90: float
    recall_at_p99: float
    nonenzymes_called: float
    calibration_error: float


def calls_of(rows: list[Row]) -> list[Call]:
    return [Call(row["protein_id"], row["ec"], float(row["confidence"])) for row in rows if row["ec"]]


def at_three_fields(calls: list[Call], queries: list[Row]) -> tuple[list[Call], list[Row]]:
    """With every number cut to three fields, so that partial ones count."""
    surest = sorted(calls, key=lambda call: call.confidence)
    cut = {(call.protein_id, call.ec.rpartition(".")[0]): call.confidence for call in surest}
    answers = [row | {"EC number": " ".join(ec.rpartition(".")[0] for ec in ecs_of(row))} for row in queries]
    return [Call(*pair, confidence) for pair, confidence in cut.items()], answers


def accuracy(calls: list[Call], queries: list[Row]) -> Accuracy:
    """Proteins known only by a partial EC number are left out. A partial call counts only against a non-enzyme."""
    given = {row["Entry"]: ecs_of(row) for row in queries}
    truth = {(name, ec) for name, ecs in given.items() for ec in ecs if "-" not in ec}
    non_enzymes = {name for name, ecs in given.items() if not ecs}
    scored = non_enzymes | {name for name, _ in truth}
    judged = sorted(
        (-call.confidence, (call.protein_id, call.ec) in truth)
        for call in calls
        if call.protein_id in scored and "-" not in call.ec
    )
    confidence, right = -np.array([pair[0] for pair in judged]), np.array([pair[1] for pair in judged])
    cuts = np.flatnonzero(np.diff(confidence, append=-1))  # A cut-off cannot part equal confidences.
    found = np.cumsum(right)[cuts]
    gaps = np.bincount(np.minimum(confidence * 10, 9).astype(int), confidence - right)
    return Accuracy(
        right.mean(),
        right.sum() / len(truth),
        2 * right.sum() / (len(right) + len(truth)),
        *(found[found >= level * (cuts + 1)].max(initial=0) / len(truth) for level in (0.9, 0.99)),
        len(non_enzymes & {call.protein_id for call in calls}) / len(non_enzymes),
        np.abs(gaps).sum() / len(right),
    )
