"""Batches' scores, read from the views in sql/views/evaluation."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rmotif.display import Displayed, Preview
from rmotif.errors import RmotifError
from rmotif.progress import Progress
from rmotif.reports import reading
from rmotif.running.on_demand import annotated
from rmotif.store.calibration import caveats
from rmotif.store.connection import Connection, connect
from rmotif.store.selection import Wanted, listed, select_batches
from rmotif.store.statements import statement

BREAKDOWNS = ("level", "class", "ec", "clade", "evidence", "confidence")
BLANKS = ("non-enzyme", "unknown")

_VIEWS = ("judged_proteins", "judged_pairs", "evaluation_breakdowns", "precision_coverage", "work_list", "evaluation")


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
    blanks: str | None
    nonenzymes: int
    unscored: int
    new_calls: int
    borne_out: float

    def figures(self) -> dict[str, float]:
        of_nonenzymes = {"non-enzymes called": self.nonenzymes_called} if self.nonenzymes else {}
        return {
            self.measure: self.precision,
            "  95% lower bound (Wilson)": self.precision_lower,
            "coverage of enzymes": self.coverage,
            "recall": self.recall,
            f"  at 90% {self.measure}": self.recall_at_p90,
            f"  at 99% {self.measure}": self.recall_at_p99,
            "F1, micro": self.f1,
            "F1, macro": self.macro_f1,
            "F1, weighted": self.weighted_f1,
            **of_nonenzymes,
            "calibration error": self.calibration_error,
        }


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


@dataclass(frozen=True, repr=False)
class Evaluation(Displayed):
    batch: str
    overall: Scores
    breakdowns: list[Subset]
    overlap: int  # Proteins whose very sequence the model was trained on.
    notes: list[str]  # What a reader must know to read the scores rightly.
    rule: str  # How proteins with no EC number were treated.
    leave_out: int | None = None  # Taxon id of the clade that the model was trained without.

    def by(self, breakdown: str) -> list[Subset]:
        return [subset for subset in self.breakdowns if subset.breakdown == breakdown]

    @property
    def title(self) -> str:
        it = self.overall
        without = f", by a model without taxon {self.leave_out}" if self.leave_out else ""
        return f"{self.batch}: {it.proteins:,} proteins scored, {it.enzymes:,} enzymes, {it.calls:,} calls{without}"

    def preview(self) -> Preview:
        rows = [(name, f"{value:.4f}") for name, value in self.overall.figures().items()]
        return Preview(self.title, ("overall", "score"), rows, [self.rule, *self.notes])


def evaluate(
    path: Path, wanted: Wanted, blanks: str | None, threads: int | None, progress: Progress
) -> list[Evaluation]:
    check_blanks(blanks)
    with connect(path) as connection:
        names = with_answers(connection, wanted, progress)
    with annotated(path, names, progress, threads) as (connection, _, notes), progress.task("Scoring"):
        for note in set(notes) - set(caveats(connection, names)):
            progress.note(note)
        focus(connection, names, blanks)
        return score(connection, names, blanks)


def check_blanks(blanks: str | None) -> None:
    if blanks not in (None, *BLANKS):
        raise RmotifError(f"--blanks is {' or '.join(BLANKS)}, not {blanks!r}.")


def with_answers(connection: Connection, wanted: Wanted, progress: Progress) -> list[str]:
    """Those of the batches that can be scored."""
    names = [*select_batches(connection, wanted)]
    answers = count_answers(connection, names)
    scorable, others = [name for name in names if answers.get(name)], [name for name in names if not answers.get(name)]
    if not scorable:
        which = f"The batch {names[0]!r}" if len(names) == 1 else "Each of these batches"
        has = "only partial EC numbers" if answers else "no EC numbers of its own"
        raise RmotifError(
            f"{which} has {has}, so there is nothing to compare its calls with. "
            "Load its proteins together with a table of ids and EC numbers, or from a file that has them, such as a "
            "UniProt TSV or a GenBank genome. Without answers, `rmotif evaluate --leave-out CLADE` estimates how "
            "well rmotif does on an organism like yours, and `rmotif report` shows the calls."
        )
    if others:
        progress.note(f"Not scored, for want of complete EC numbers of their own: {listed(others)}.")
    return scorable


def count_answers(connection: Connection, batches: Sequence[str]) -> dict[str, int]:
    """For each batch whose input gives EC numbers, how many of them are complete."""
    return dict(connection.execute(statement("reports/answer_counts"), {"batches": batches}).fetchall())


def focus(connection: Connection, batches: Sequence[str], blanks: str | None = None) -> None:
    if blanks:
        connection.execute("SET VARIABLE blanks = ?", [blanks])
    reading.focus(connection, batches, _VIEWS)


def score(
    connection: Connection, batches: Sequence[str], blanks: str | None = None, leave_out: int | None = None
) -> list[Evaluation]:
    """Of the batches in focus that have complete EC numbers."""
    overall = {row.pop("batch"): row for row in reading.fetch(connection, dict[str, Any], "overall")}
    breakdowns = defaultdict(list)
    for row in reading.fetch(connection, dict[str, Any], "breakdowns", breakdowns=list(BREAKDOWNS)):
        breakdowns[row.pop("batch")].append(Subset(**row))
    found = connection.execute(statement("reports/overlap"), {"batches": batches, "leave_out": leave_out}).fetchall()
    overlaps = {batch: (overlap, proteins) for batch, overlap, proteins in found}
    evaluations = []
    for batch in (batch for batch in batches if batch in overall):
        scores, (overlap, proteins) = Scores(**overall[batch]), overlaps[batch]
        notes = _notes(scores, overlap, proteins, leave_out) + ([] if leave_out else caveats(connection, [batch]))
        rule = _rule(scores, told=blanks is not None)
        evaluations.append(Evaluation(batch, scores, breakdowns[batch], overlap, notes, rule, leave_out))
    return evaluations


def _rule(scores: Scores, told: bool) -> str:
    sentences = []
    if scores.nonenzymes:
        which = "As told, proteins" if told else "Reviewed or reference proteins"
        sentences.append(
            f"{which} with no EC number count as non-enzymes ({scores.nonenzymes:,}), so a call on one is wrong."
        )
    if scores.unscored:
        which = "As told, proteins" if told else "Other proteins" if scores.nonenzymes else "Proteins"
        advice = "" if told else " If they are known to be non-enzymes, pass --blanks non-enzyme."
        sentences.append(
            f"{which} with no EC number are not scored ({scores.unscored:,}), since a blank need not mean a "
            f"non-enzyme. Calls on them are new, not wrong ({scores.new_calls:,}, in the view work_list).{advice}"
        )
    return " ".join(sentences) or "Every protein has an EC number, so none counts as a non-enzyme."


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
    if scores.unscored:
        notes.append(f"Where an EC number is given, {scores.borne_out:.1%} of calls agree with it or refine it.")
    return notes
