"""A batch's scores, read from the views in sql/views/evaluation."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from rmotif.errors import RmotifError
from rmotif.progress import Progress
from rmotif.running.on_demand import annotated
from rmotif.store import views
from rmotif.store.connection import Connection, connect
from rmotif.store.selection import choose_batch
from rmotif.store.statements import statement

BREAKDOWNS = ("level", "class", "ec", "clade", "evidence", "confidence")

# Each reads only those before it.
_VIEWS = ("judged_proteins", "judged_pairs", "evaluation_breakdowns", "precision_coverage", "evaluation", "work_list")

Row = TypeVar("Row")


@dataclass(frozen=True)
class Scores:
    """A row of the view `evaluation`, whose comments explain the fields."""

    measure: str
    proteins: int
    enzymes: int
    left_out: int
    unreviewed: int
    expected: int
    calls: int
    correct: int
    precision: float
    precision_lower: float
    coverage: float
    recall: float
    f1: float
    macro_f1: float
    weighted_f1: float
    recall_at_p90: float
    recall_at_p99: float
    nonenzymes_called: float
    calibration_error: float


@dataclass(frozen=True)
class Subset:
    """A row of the view `evaluation_breakdowns`."""

    breakdown: str
    subset: str
    name: str | None
    enzymes: int
    expected: int
    calls: int
    correct: int
    precision: float | None
    precision_lower: float | None
    coverage: float | None
    recall: float | None
    f1: float
    macro_f1: float | None
    weighted_f1: float | None
    mean_confidence: float | None


@dataclass(frozen=True)
class Evaluation:
    batch: str
    overall: Scores
    breakdowns: list[Subset]
    overlap: int  # Proteins whose very sequence the model was trained on.
    notes: list[str]  # What a reader must know to read the scores rightly.
    leave_out: int | None = None  # Taxon id of the clade that the model was trained without.

    def by(self, breakdown: str) -> list[Subset]:
        return [subset for subset in self.breakdowns if subset.breakdown == breakdown]


def evaluate(path: Path, batch: str | None, threads: int | None, progress: Progress) -> Evaluation:
    with connect(path) as connection:
        name, _ = choose_batch(connection, batch)
        require_answers(connection, name)
    with annotated(path, name, progress, threads) as (connection, _), progress.task("Scoring"):
        focus(connection, name)
        return score(connection, name)


def fetch(connection: Connection, row: type[Row], name: str, **parameters: object) -> list[Row]:
    """The rows of sql/reports/<name>.sql as records whose fields are named like its columns."""
    result = connection.execute(statement(f"reports/{name}"), parameters)
    columns = [column[0] for column in result.description]
    return [row(**dict(zip(columns, values, strict=True))) for values in result.fetchall()]


def require_answers(connection: Connection, batch: str) -> None:
    given, complete = count_answers(connection, batch)
    if not complete:
        has = "only partial EC numbers" if given else "no EC numbers of its own"
        raise RmotifError(
            f"The batch {batch!r} has {has}, so there is nothing to compare its calls with. "
            "Load its proteins together with a table of ids and EC numbers, or from a file that has them, such as a "
            "UniProt TSV or a GenBank genome. Without answers, `rmotif evaluate --leave-out CLADE` estimates how "
            "well rmotif does on an organism like yours, and `rmotif report` shows the calls."
        )


def count_answers(connection: Connection, batch: str) -> tuple[int, int]:
    """How many EC numbers the input gives the batch, and how many of them are complete."""
    given, complete = connection.execute(statement("reports/answer_counts"), {"batch": batch}).fetchall()[0]
    return given, complete


def focus(connection: Connection, batch: str) -> None:
    """Put temporary tables of one batch's rows in front of the evaluation views, so that each is computed once."""
    for name in _VIEWS:
        select = views.definitions()[name]
        connection.execute(f"DROP VIEW IF EXISTS temp.main.{name}")
        connection.execute(f"CREATE TEMPORARY TABLE {name} AS FROM (\n{select}\n) WHERE batch = ?", [batch])


def score(connection: Connection, batch: str, leave_out: int | None = None) -> Evaluation:
    """The scores of the batch in focus."""
    (overall,) = fetch(connection, Scores, "overall")
    parameters = {"batch": batch, "leave_out": leave_out}
    overlap, proteins = connection.execute(statement("reports/overlap"), parameters).fetchall()[0]
    breakdowns = fetch(connection, Subset, "breakdowns", breakdowns=list(BREAKDOWNS))
    return Evaluation(batch, overall, breakdowns, overlap, _notes(overall, overlap, proteins, leave_out), leave_out)


def _notes(scores: Scores, overlap: int, proteins: int, leave_out: int | None) -> list[str]:
    notes = []
    if scores.measure == "agreement":
        notes.append(
            f"{scores.unreviewed:,} of the {scores.enzymes:,} enzymes are TrEMBL entries, whose EC numbers "
            "are themselves predictions. The scores are agreement with those, not a measure of what is right."
        )
    if overlap:
        advice = "" if leave_out else " They flatter the scores; --leave-out CLADE gives a fair estimate."
        notes.append(
            f"The batch overlaps the reference: {overlap:,} of its {proteins:,} proteins have a sequence that is "
            f"in it.{advice}"
        )
    if scores.left_out:
        notes.append(
            f"Proteins known only by a partial EC number count only in the scores by level: {scores.left_out:,}."
        )
    if scores.nonenzymes_called:
        notes.append(
            "A protein with no EC number counts as a non-enzyme, so a call on it counts as wrong. "
            "The view work_list shows such calls as new."
        )
    return notes
