"""What a study returns: tables whose cells can hold the paper's figure beside ours, and verdicts on its findings."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

GAP = "-"


@dataclass(frozen=True)
class Figure:
    ours: float | None  # None where there is too little data.
    paper: float | None = None
    style: str = ".0%"

    def __str__(self) -> str:
        ours = GAP if self.ours is None else format(self.ours, self.style)
        return ours if self.paper is None else f"{ours} ({self.paper:{self.style}})"


Cell = str | Figure


@dataclass(frozen=True)
class StudyTable:
    title: str
    header: list[str]
    rows: list[list[Cell]]
    note: str = ""
    shown: int | None = None  # How many rows to print for reading, if not all.


@dataclass(frozen=True)
class Study:
    title: str
    notes: list[str]  # What was run, and where the data fell short.
    tables: list[StudyTable]

    def table(self, title: str) -> StudyTable:
        """The table whose title begins so, such as "Table 4"."""
        for table in self.tables:
            if table.title.startswith(title):
                return table
        raise KeyError(title)


def count(ours: int | None, paper: int | None = None) -> Figure:
    return Figure(ours, paper, ",")


def finding(
    claim: str, pairs: Iterable[tuple[float | None, float | None]], holds: Callable[[float, float], bool], unit: str
) -> list[Cell]:
    """A row of the findings table: whether `holds` is true of each pair of figures that could be measured."""
    outcomes = [holds(left, right) for left, right in pairs if left is not None and right is not None]
    if not outcomes:
        return [claim, "too little data", ""]
    verdict = "holds" if all(outcomes) else "holds in part" if any(outcomes) else "does not hold"
    return [claim, verdict, f"{sum(outcomes)} of {len(outcomes)} {unit}"]


def findings_table(rows: list[list[Cell]], note: str = "") -> StudyTable:
    return StudyTable("The paper's findings", ["Finding", "Here", "True of"], rows, note)
