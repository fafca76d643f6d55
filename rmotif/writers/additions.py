"""What confident calls add to a protein's own annotation, in the formats that have no confidence column."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

import pyarrow as pa

from rmotif.progress import Progress
from rmotif.readers.genomes.join import Header, headers
from rmotif.readers.genomes.products import ecs_in_text
from rmotif.version import __version__
from rmotif.writers.conflicts import Conflict
from rmotif.writers.reshaping import protein_products

NINE_IN_TEN = 0.9

_UNIPROT_ACCESSION = re.compile(r"(?:(?:sp|tr)\|)?([OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z\d]{2}\d){1,2})(?:\|.*)?")


class Call(NamedTuple):
    ec: str
    confidence: float
    product: str | None
    ec_name: str | None
    nearest_id: str | None

    @property
    def complete(self) -> bool:
        return "-" not in self.ec


@dataclass(frozen=True, slots=True)
class CalledProtein:
    protein_id: str
    description: str | None
    given_ecs: Sequence[str]
    calls: list[Call]
    product: str | None  # What its calls, taken together, name it.


class Addition(NamedTuple):
    ecs: tuple[str, ...] = ()
    product: str | None = None  # The name that replaces "hypothetical protein".
    inferences: tuple[str, ...] = ()  # Where the numbers came from, in INSDC's words.


def called_proteins(rows: pa.Table, min_confidence: float) -> Iterator[tuple[Header, CalledProtein]]:
    """Every protein of the rows, with its calls that are confident enough."""
    products = protein_products(rows, min_confidence)
    calls = map(Call._make, zip(*(rows[name].to_pylist() for name in Call._fields), strict=True))
    for _, group in groupby(zip(headers(rows), rows["given_ecs"].to_pylist(), calls, strict=True), lambda r: r[0][0]):
        (header, given, _), *_ = own = list(group)
        sure = [call for _, _, call in own if call.ec and call.confidence >= min_confidence]
        yield header, CalledProtein(header.protein_id, header.description, given or (), sure, products.get(header[0]))


@dataclass
class Reconciler:
    """Weighs calls against the user's own EC numbers, as the view `work_list` does, and keeps count."""

    proteins: int = 0
    renamed: int = 0
    unnamed: int = 0
    conflicts: list[Conflict] = field(default_factory=list)

    def addition(self, protein: CalledProtein, product: str | None, hypothetical: bool) -> Addition:
        """`product` is the protein's own, which may hold EC numbers too."""
        given = list(dict.fromkeys([*protein.given_ecs, *ecs_in_text(product or "")]))
        unconfirmed = [ec for ec in given if not any(_related(ec, call.ec) for call in protein.calls)]
        gained = []
        for call in protein.calls:
            if any(_covers(call.ec, ec) for ec in given):
                continue
            if unconfirmed and not any(_covers(ec, call.ec) for ec in given):
                own = (protein.protein_id, ", ".join(given), product)
                self.conflicts.append(Conflict(*own, call.ec, call.product, call.confidence, call.nearest_id))
            else:
                gained.append(call)
        complete = [call for call in gained if call.complete]
        if not gained or (hypothetical and not complete):
            return Addition()
        self.proteins += 1
        if hypothetical:
            self.renamed += 1
            self.unnamed += not any(call.ec_name or " " in (call.product or "") for call in complete)
        return Addition(
            tuple(call.ec for call in gained), protein.product if hypothetical else None, _inferences(gained)
        )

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


def _inferences(calls: list[Call]) -> tuple[str, ...]:
    relatives = (_UNIPROT_ACCESSION.fullmatch(call.nearest_id or "") for call in calls)
    similar = [f"DESCRIPTION:similar to AA sequence:UniProtKB:{found[1]}" for found in relatives if found]
    return tuple(dict.fromkeys([f"DESCRIPTION:profile:rmotif:{__version__}", *similar]))


def _covers(general: str, specific: str) -> bool:
    return f"{specific}.".startswith(f"{general}.".partition("-")[0])


def _related(one: str, other: str) -> bool:
    return _covers(one, other) or _covers(other, one)
