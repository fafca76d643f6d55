"""What the HTML report shows, read from the database. Every list is bounded, whatever the size of the batch."""

from dataclasses import dataclass
from types import SimpleNamespace

from rmotif.reports import evaluation
from rmotif.reports.evaluation import Evaluation, fetch
from rmotif.reports.logos import Logo, read_logos
from rmotif.store.connection import Connection

CALL_ROWS = 10_000
LIST_ROWS = 1_000
LOGOS = 12

Row = SimpleNamespace  # With the columns of its query in sql/reports.


@dataclass(frozen=True)
class Contents:
    batch: str
    model: Row
    sources: list[Row]
    counts: list[Row]
    calls: list[Row]
    pseudoenzymes: list[Row]
    logos: list[Logo]
    evaluation: Evaluation | None  # This and the rest need the batch's own EC numbers.
    curve: list[Row]
    work_list: list[Row]

    def counted(self, kind: str) -> dict[str, int]:
        return {count.label: count.count for count in self.counts if count.kind == kind}


def read_contents(connection: Connection, batch: str) -> Contents:
    (model,) = fetch(connection, Row, "model", batch=batch)
    counts = fetch(connection, Row, "counts", batch=batch)
    given, complete = evaluation.count_answers(connection, batch)
    if given:
        evaluation.focus(connection, batch)
        counts += fetch(connection, Row, "verdict_counts")
    return Contents(
        batch=batch,
        model=model,
        sources=fetch(connection, Row, "sources", batch=batch),
        counts=counts,
        calls=fetch(connection, Row, "calls", batch=batch, rows=CALL_ROWS, explained=model.is_current),
        pseudoenzymes=fetch(connection, Row, "pseudoenzymes", batch=batch, rows=LIST_ROWS),
        logos=read_logos(connection, batch, LOGOS) if model.is_current else [],
        evaluation=evaluation.score(connection, batch) if complete else None,
        curve=fetch(connection, Row, "curve", batch=batch, threshold=model.threshold) if complete else [],
        work_list=fetch(connection, Row, "work_list", rows=LIST_ROWS) if given else [],
    )
