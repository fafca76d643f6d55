"""What `annotate` was asked to do, and what it did."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.constants import LIKE_A_FRAGMENT, File
from rmotif.errors import RmotifError
from rmotif.readers.reading import CHUNK_PROTEINS
from rmotif.resources import granted_threads


@dataclass(frozen=True)
class Request:
    files: tuple[File, ...] = ()
    genomes: bool = False
    batch: str | None = None
    taxon: str | int | None = None
    fast: bool = False
    fragments: bool = False
    genetic_code: int | None = None
    output: File | None = None
    format: str | None = None
    min_confidence: float | None = None
    one_row_per_protein: bool = False
    template: File | None = None
    store: bool = True
    replace: bool = False
    threads: int = field(default_factory=granted_threads)
    memory: str | int | None = None
    cluster: str | None = None
    chunk_size: int = CHUNK_PROTEINS

    def __post_init__(self) -> None:
        if self.genomes and not self.files:
            raise RmotifError("Give the genomes' files or folders: rmotif annotate --genomes PATH...")
        if self.genomes and (self.batch is not None or self.template or "-" in map(str, self.files)):
            raise RmotifError(
                "--genomes names batches after files and folders, and takes no --batch, --template or standard input."
            )
        if not self.files and self.batch is None:
            raise RmotifError("Give the files to annotate, or a loaded batch with --batch NAME.")
        if self.batch is not None and not self.batch.strip():
            raise RmotifError("A batch's name cannot be empty.")
        if self.threads < 1 or self.chunk_size < 1:
            raise RmotifError("The number of threads and the chunk size must be at least 1.")


@dataclass
class Tally:
    """Proteins, each under the first of these statuses that it has."""

    called: int = 0
    partial: int = 0
    site_lost: int = 0
    no_call: int = 0
    skipped: int = 0

    def add(self, calls: pa.Table, proteins: int) -> None:
        statuses = [status.name for status in fields(self)]
        best = np.full(proteins, len(statuses) - 1)
        np.minimum.at(best, calls["row"].to_numpy(), pc.index_in(calls["status"], pa.array(statuses)).to_numpy())
        for status, number in zip(statuses, np.bincount(best, minlength=len(statuses)).tolist(), strict=True):
            setattr(self, status, getattr(self, status) + number)


@dataclass
class Done:
    """What a run has come through."""

    proteins: int = 0
    resumed: int = 0
    like_fragments: int = 0
    statuses: Tally = field(default_factory=Tally)

    def add(self, calls: pa.Table, proteins: int) -> None:
        self.proteins += proteins
        self.like_fragments += len(pc.unique(calls["row"].filter(pc.match_substring(calls["reason"], LIKE_A_FRAGMENT))))
        self.statuses.add(calls, proteins)


@dataclass(frozen=True)
class GenomeOutcome:
    batch: str
    files: tuple[Path, ...]
    outcome: str  # new, changed, renewed (the same files under another model or option), unchanged or failed.
    proteins: int = 0
    error: str | None = None


@dataclass(frozen=True)
class Summary:
    batch: str | None  # None if nothing was stored, or each genome has its own.
    model_id: str
    proteins: int
    statuses: Tally
    resumed: int  # Proteins whose calls an earlier run had stored.
    seconds: float
    output: Path | None
    _fetch: Callable[[], pa.Table] | None = field(repr=False, compare=False)
    genomes: tuple[GenomeOutcome, ...] = field(default=(), repr=False)

    @property
    def failed(self) -> list[GenomeOutcome]:
        return [genome for genome in self.genomes if genome.error]

    def calls(self) -> pa.Table:
        """The rows that `annotate` writes by default, in the order of the input."""
        if self._fetch is None:
            raise RmotifError("These calls were written to the output and not stored. Read them from there.")
        return self._fetch()
