"""What the HTML report shows, read from the database. Every list is bounded, whatever the size of the batch."""

from dataclasses import dataclass
from types import SimpleNamespace

from rmotif.reports import evaluation
from rmotif.reports.evaluation import Evaluation
from rmotif.reports.logos import Logo, read_logos
from rmotif.reports.pathway_pictures import Pictures, read_pictures
from rmotif.reports.reading import fetch
from rmotif.store.connection import Connection

CALL_ROWS = 10_000
LIST_ROWS = 1_000
LOGOS = 12

Row = SimpleNamespace  # With the columns of its query in sql/reports.


@dataclass(frozen=True)
class Contents:
    batches: list[str]
    notes: list[str]
    models: list[Row]
    sources: list[Row]
    counts: list[Row]
    genomes: list[Row]
    calls: list[Row]
    pseudoenzymes: list[Row]
    logos: list[Logo]
    pictures: Pictures | None
    evaluations: dict[str, Evaluation]  # This and the rest need the batches' own EC numbers.
    curve: list[Row]  # Of a single batch.
    work_list: list[Row]

    def counted(self, kind: str) -> dict[str, int]:
        return {count.label: count.count for count in self.counts if count.kind == kind}


def read_contents(connection: Connection, batches: list[str], notes: list[str], blanks: str | None = None) -> Contents:
    models = fetch(connection, Row, "model", batches=batches)
    counts = fetch(connection, Row, "counts", batches=batches)
    answers = evaluation.count_answers(connection, batches)
    evaluations, curve = [], []
    if answers:
        evaluation.focus(connection, [*answers], blanks)
        counts += fetch(connection, Row, "verdict_counts")
        evaluations = evaluation.score(connection, [*answers], blanks)
        if evaluations and len(batches) == 1:
            curve = fetch(connection, Row, "curve", batch=batches[0], threshold=models[0].threshold)
    is_current = all(model.is_current for model in models)
    return Contents(
        batches=batches,
        notes=notes,
        models=models,
        sources=fetch(connection, Row, "sources", batches=batches),
        counts=counts,
        genomes=fetch(connection, Row, "genomes", batches=batches) if len(batches) > 1 else [],
        calls=fetch(connection, Row, "calls", batches=batches, rows=CALL_ROWS),
        pseudoenzymes=fetch(connection, Row, "pseudoenzymes", batches=batches, rows=LIST_ROWS),
        logos=read_logos(connection, batches, LOGOS) if is_current else [],
        pictures=read_pictures(connection, batches),
        evaluations={it.batch: it for it in evaluations},
        curve=curve,
        work_list=fetch(connection, Row, "work_list", rows=LIST_ROWS) if answers else [],
    )
