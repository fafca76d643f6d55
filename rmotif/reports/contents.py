"""What the HTML report shows, read from the database. Every list is bounded, whatever the size of the batch."""

from dataclasses import dataclass
from datetime import datetime

from rmotif.reports import evaluation
from rmotif.reports.evaluation import Evaluation, fetch
from rmotif.reports.logos import Logo, read_logos
from rmotif.store.connection import Connection

CALL_ROWS = 10_000
LIST_ROWS = 1_000
LOGOS = 12


@dataclass(frozen=True)
class Count:
    kind: str
    label: str
    count: int


@dataclass(frozen=True)
class CallRow:
    protein_id: str
    description: str | None
    status: str
    ec: str | None
    ec_name: str | None
    confidence: float | None
    start: int | None
    stop: int | None
    evidence: str | None
    nearest_id: str | None
    identity: float | None
    coverage: float | None
    motif_ids: str | None
    rule_ids: str | None
    best_rule: str | None
    lost_ec: str | None
    lost_site: str | None
    note: str | None


@dataclass(frozen=True)
class Pseudoenzyme:
    protein_id: str
    description: str | None
    lost_ec: str
    ec_name: str | None
    lost_site: str
    nearest_id: str | None
    identity: float | None


@dataclass(frozen=True)
class WorkItem:
    protein_id: str
    verdict: str
    given_ecs: str | None
    ec: str
    ec_name: str | None
    confidence: float
    nearest_id: str | None
    identity: float | None


@dataclass(frozen=True)
class CutOff:
    min_confidence: float
    precision: float
    coverage: float


@dataclass(frozen=True)
class Model:
    model_id: str
    is_current: bool
    trained_at: datetime
    rmotif_version: str
    proteins: int
    releases: str | None
    threshold: float


@dataclass(frozen=True)
class Source:
    role: str
    name: str
    format: str
    release: str | None
    records: int | None


@dataclass(frozen=True)
class Contents:
    batch: str
    model: Model
    sources: list[Source]
    counts: list[Count]
    calls: list[CallRow]
    pseudoenzymes: list[Pseudoenzyme]
    logos: list[Logo]
    evaluation: Evaluation | None  # This and the rest need the batch's own EC numbers.
    curve: list[CutOff]
    work_list: list[WorkItem]

    def counted(self, kind: str) -> dict[str, int]:
        return {count.label: count.count for count in self.counts if count.kind == kind}


def read_contents(connection: Connection, batch: str) -> Contents:
    (model,) = fetch(connection, Model, "model", batch=batch)
    counts = fetch(connection, Count, "counts", batch=batch)
    given, complete = evaluation.count_answers(connection, batch)
    if given:
        evaluation.focus(connection, batch)
        counts += fetch(connection, Count, "verdict_counts")
    return Contents(
        batch=batch,
        model=model,
        sources=fetch(connection, Source, "sources", batch=batch),
        counts=counts,
        calls=fetch(connection, CallRow, "calls", batch=batch, rows=CALL_ROWS, explained=model.is_current),
        pseudoenzymes=fetch(connection, Pseudoenzyme, "pseudoenzymes", batch=batch, rows=LIST_ROWS),
        logos=read_logos(connection, batch, LOGOS) if model.is_current else [],
        evaluation=evaluation.score(connection, batch) if complete else None,
        curve=fetch(connection, CutOff, "curve", batch=batch, threshold=model.threshold) if complete else [],
        work_list=fetch(connection, WorkItem, "work_list", rows=LIST_ROWS) if given else [],
    )
