"""What confident calls add to a protein's own annotation, in the formats that have no confidence column."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter

import pyarrow as pa

from rmotif.progress import Progress

NINE_IN_TEN = 0.9
CLASS_NAMES = {
    "1": "oxidoreductase",
    "2": "transferase",
    "3": "hydrolase",
    "4": "lyase",
    "5": "isomerase",
    "6": "ligase",
    "7": "translocase",
}

_CONFLICTS_LISTED = 200
_HYPOTHETICAL = re.compile(
    r"((conserved|putative) )*"
    r"(hypothetical( conserved)?( protein(,? \S+)?)?"
    r"|(uncharacteri[sz]ed|unknown|predicted)( conserved)? protein"
    r"|protein of unknown function|unnamed protein product|unknown|ORF)",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Call:
    ec: str
    name: str | None
    confidence: float

    @property
    def complete(self) -> bool:
        return "-" not in self.ec


@dataclass(frozen=True, slots=True)
class CalledProtein:
    protein_id: str
    description: str | None
    given_ecs: list[str]
    calls: list[Call]
    sequence: str | None = None  # This and the next, where known, tell whether a genome file has the same gene.
    gene_start: int | None = None


@dataclass(frozen=True, slots=True)
class Addition:
    ecs: list[str]
    product: str | None = None  # The name that replaces "hypothetical protein".


def called_proteins(rows: pa.Table, min_confidence: float) -> Iterator[CalledProtein]:
    """Every protein of the rows, with its calls that are confident enough."""
    wanted = ("protein_id", "description", "given_ecs", "sequence", "gene_start", "ec", "ec_name", "confidence")
    columns = rows.select([name for name in wanted if name in rows.column_names])
    for protein_id, group in groupby(columns.to_pylist(), itemgetter("protein_id")):
        first, *_ = own = list(group)
        calls = [Call(row["ec"], row["ec_name"], row["confidence"]) for row in own if row["ec"]]
        yield CalledProtein(
            protein_id,
            first["description"],
            first["given_ecs"] or [],
            [call for call in calls if call.confidence >= min_confidence],
            first.get("sequence"),
            first.get("gene_start"),
        )


def is_hypothetical(product: str) -> bool:
    return _HYPOTHETICAL.fullmatch(" ".join(product.split())) is not None


def product_name(calls: Sequence[Call]) -> str:
    """The EC numbers' names. Where the vocabulary has none, the class still tells an enzyme from a hypothetical."""
    names = list(dict.fromkeys(call.name or f"putative {CLASS_NAMES[call.ec[0]]}" for call in calls))
    return {1: "", 2: "bifunctional "}.get(len(names), "multifunctional ") + "/".join(names)


@dataclass
class Reconciler:
    """Weighs calls against the user's own EC numbers, as the view `work_list` does, and keeps count."""

    proteins: int = 0
    renamed: int = 0
    unnamed: int = 0
    conflicts: list[str] = field(default_factory=list)
    unlisted_conflicts: int = 0

    def addition(self, protein: CalledProtein, hypothetical: bool) -> Addition:
        given = protein.given_ecs
        unconfirmed = [ec for ec in given if not any(_related(ec, call.ec) for call in protein.calls)]
        gained = []
        for call in protein.calls:
            if any(_covers(call.ec, ec) for ec in given):
                continue
            if unconfirmed and not any(_covers(ec, call.ec) for ec in given):
                self._conflict(f"{protein.protein_id}: kept {', '.join(given)}, not {call.ec} ({call.confidence:.2f})")
            else:
                gained.append(call)
        complete = [call for call in gained if call.complete]
        if not gained or (hypothetical and not complete):
            return Addition([])
        self.proteins += 1
        if hypothetical:
            self.renamed += 1
            self.unnamed += not all(call.name for call in complete)
        return Addition([call.ec for call in gained], product_name(complete) if hypothetical else None)

    def report(self, progress: Progress, min_confidence: float) -> None:
        named = f", and a product name to {self.renamed:,} of them" if self.renamed else ""
        progress.note(
            f"Added EC numbers with a confidence of at least {min_confidence:g} to {self.proteins:,} proteins{named}."
        )
        if self.unnamed:
            progress.note(
                f"{self.unnamed:,} products name only the enzyme class, because the database has no name for their "
                "EC number. `rmotif fetch`, or loading enzyme.dat, brings the names."
            )
        if self.conflicts:
            total = len(self.conflicts) + self.unlisted_conflicts
            rest = [f"and {self.unlisted_conflicts:,} more: see the view work_list"] if self.unlisted_conflicts else []
            heading = f"Calls left out for a conflict with your own EC numbers: {total:,}"
            progress.note("\n  ".join([heading, *self.conflicts, *rest]))

    def _conflict(self, description: str) -> None:
        if len(self.conflicts) < _CONFLICTS_LISTED:
            self.conflicts.append(description)
        else:
            self.unlisted_conflicts += 1


def _covers(general: str, specific: str) -> bool:
    return f"{specific}.".startswith(f"{general}.".partition("-")[0])


def _related(one: str, other: str) -> bool:
    return _covers(one, other) or _covers(other, one)
