"""Sequence logos of the motifs behind a batch's calls."""

from collections import Counter
from dataclasses import dataclass
from math import log2

from rmotif.reports.reading import fetch
from rmotif.store.connection import Connection

_AMINO_ACIDS = frozenset("ACDEFGHIKLMNPQRSTVWY")
MAX_BITS = log2(len(_AMINO_ACIDS))


@dataclass(frozen=True)
class Letter:
    residue: str
    bottom: float
    bits: float


@dataclass(frozen=True)
class Logo:
    motif_id: str
    ec: str
    ec_name: str | None
    site_group: str | None
    site_position: int | None
    pattern: str
    proteins: int  # Of the batch, with this motif behind a call.
    block: list[str]  # The motif's columns in each member of its family.

    @property
    def columns(self) -> list[list[Letter]]:
        return [stack("".join(residues)) for residues in zip(*self.block, strict=True)]


def read_logos(connection: Connection, batches: list[str], limit: int) -> list[Logo]:
    return fetch(connection, Logo, "logos", batches=batches, rows=limit)


def stack(column: str) -> list[Letter]:
    """A column's letters from the bottom up. They share its information, which gaps scale down."""
    counts = Counter(residue for residue in column if residue in _AMINO_ACIDS)
    total = counts.total()
    information = MAX_BITS + sum(count / total * log2(count / total) for count in counts.values())
    letters, bottom = [], 0.0
    for residue, count in sorted(counts.items(), key=lambda item: (item[1], item[0])):
        letters.append(Letter(residue, bottom, information * count / len(column)))
        bottom += letters[-1].bits
    return letters
