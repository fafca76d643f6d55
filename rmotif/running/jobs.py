"""A chunk on its way through the pipeline, and the two places that chunks come from."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

import pyarrow as pa
import pyarrow.compute as pc

from rmotif.readers.chunks import Chunk
from rmotif.readers.reading import CHUNK_RESIDUES, Reading
from rmotif.readers.taxonomy import Taxonomy
from rmotif.schemas import Annotated
from rmotif.store.connection import Store
from rmotif.store.runs import RunConditions
from rmotif.store.statements import statement


@dataclass(frozen=True)
class Job:
    chunk: Chunk
    queries: pa.Table | None  # None if there is nothing to annotate.
    is_stored: bool  # Whether an interrupted run has stored its calls already.
    expected: int | None  # Proteins in the whole input, as far as can be told by now.

    @property
    def is_last(self) -> bool:
        return self.chunk.is_last


class HasQueries(Protocol):
    @property
    def queries(self) -> pa.Table | None: ...

    @property
    def is_last(self) -> bool: ...


Work = TypeVar("Work", bound=HasQueries)


class Engine(Protocol):
    def __call__(self, jobs: Iterable[Work], /) -> Iterator[tuple[Work, Annotated | None]]:
        """Gives each job its calls, in order; None where it has no queries."""


def from_files(reading: Reading, conditions: RunConditions, stored_digests: Sequence[str]) -> Iterator[Job]:
    """The chunks of the input. Those before the first that differs from the stored ones need no work."""
    inputs, unchanged = reading.inputs, True
    assumed = reading.taxonomy.lineage(conditions.taxon_id) or None, conditions.fragments
    for chunk in reading.chunks(streamed=True):
        unchanged = unchanged and chunk.number < len(stored_digests) and chunk.digest == stored_digests[chunk.number]
        seen = chunk.first_ordinal + len(chunk)
        expected = round(seen * inputs.size / inputs.consumed) if inputs.size else None
        yield Job(chunk, None if unchanged or not len(chunk) else chunk.queries(*assumed), unchanged, expected)


def from_batch(
    store: Store, batch_key: int, taxonomy: Taxonomy, conditions: RunConditions, chunk_size: int, done: int
) -> Iterator[Job]:
    """A stored batch in chunks, the first `done` proteins of which need no work.

    Rows lie in the order of their ordinals, so DuckDB skips all but the row groups of a range.
    """
    count = "SELECT count(*) FROM stored_proteins WHERE batch_key = ?"
    with store.session(write=False):
        [(size,)] = store.connection.execute(count, [batch_key]).fetchall()
    assumed = taxonomy.lineage(conditions.taxon_id) or None, conditions.fragments
    low = number = 0

    def rows(name: str, high: int) -> pa.Table:
        place = {"batch_key": batch_key, "low": low, "high": high}
        return store.connection.sql(statement(f"running/{name}"), params=place).to_arrow_table().combine_chunks()

    while low < size:
        with store.session(write=False):
            proteins = rows("chunk_proteins", min(low + chunk_size, done if low < done else size))
            residues = pc.cumulative_sum(pc.binary_length(proteins["sequence"]).cast(pa.int64())).to_numpy()
            proteins = proteins.slice(0, max(1, residues.searchsorted(CHUNK_RESIDUES, "right")))
            high, nothing = low + len(proteins), proteins.slice(0, 0)
            ecs, hits = rows("chunk_ecs", high), rows("chunk_hits", high)
        lineages = taxonomy.lineages(pc.unique(proteins["taxon_id"]).drop_null().to_pylist())
        chunk = Chunk(
            number,
            low,
            "",
            proteins,
            earlier=nothing,
            ecs=ecs,
            sites=nothing,
            hits=hits,
            taxa=nothing,
            lineages=lineages,
            is_last=high == size,
        )
        yield Job(chunk, None if low < done else chunk.queries(*assumed), low < done, size)
        low, number = high, number + 1
