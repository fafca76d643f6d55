"""Each chunk's calls as rows of the `annotations` view, made in Arrow so that they need no database."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from rmotif.calling.names import Names
from rmotif.progress import Progress
from rmotif.readers.chunks import Chunk
from rmotif.readers.inputs import Inputs
from rmotif.running.request import Request
from rmotif.schemas import ANNOTATIONS
from rmotif.store import batches
from rmotif.store.connection import Connection, connect
from rmotif.store.statements import statement
from rmotif.writers.calls import CallsWriter, open_calls
from rmotif.writers.destination import as_destination

_OF_THE_PROTEIN = ("description", "sequence", "contig", "gene_start", "gene_stop", "strand", "given_ecs")


@dataclass
class Output:
    """Rows go to the `writer`, else to the list `held`; with neither, the store has them."""

    writer: CallsWriter | None = None
    held: list[pa.Table] | None = None
    present_ecs: dict[str, str] = field(default_factory=dict)  # The present number of each transferred one.
    names: Names | None = None

    @property
    def _wants_rows(self) -> bool:
        return self.writer is not None or self.held is not None

    def read_names(self, connection: Connection) -> None:
        """Before the first rows. It is a step of its own so that the search can begin meanwhile."""
        if self._wants_rows:
            self.names = Names.read(connection)

    def write(self, chunk: Chunk, calls: pa.Table, batch: str | None) -> None:
        proteins = chunk.proteins
        if self.writer and self.writer.needs_proteins:
            proteins = proteins.append_column("given_ecs", self._given_ecs(chunk))
        self.write_rows(proteins, calls, pa.repeat(pa.scalar(batch, pa.string()), len(proteins)))

    def write_rows(self, proteins: pa.Table, calls: pa.Table, batches: pa.Array) -> None:
        """A call's `row` is its protein's place in `proteins` and in `batches`, which holds the batches' names."""
        if not (self._wants_rows and len(calls)):
            return
        assert self.names
        wanted = _OF_THE_PROTEIN if self.writer and self.writer.needs_proteins else ()
        own = proteins.select(["protein_id", "note", *wanted]).take(calls["row"])
        reason, note = calls["reason"], own["note"]
        columns = {name: table[name] for table in (calls, own) for name in table.column_names}
        columns |= self.names.of(calls) | {
            "batch": batches.take(calls["row"]),
            "motif_ids": _ids("M", calls["motif_keys"]),
            "rule_ids": _ids("R", calls["rule_keys"]),
            "note": pc.coalesce(pc.binary_join_element_wise(reason, note, "; "), reason, note),
        }
        if self.writer:
            self.writer.write(pa.table(columns))
        elif self.held is not None:
            self.held.append(pa.table(columns).select(ANNOTATIONS.names).cast(ANNOTATIONS))

    def _given_ecs(self, chunk: Chunk) -> pa.Array:
        given: list[set[str]] = [set() for _ in range(len(chunk))]
        for ordinal, ec in zip(chunk.ecs["ordinal"].to_pylist(), chunk.ecs["ec"].to_pylist(), strict=True):
            if ordinal >= chunk.first_ordinal:
                given[ordinal - chunk.first_ordinal].add(self.present_ecs.get(ec, ec))
        return pa.array(map(sorted, given), pa.list_(pa.string()))


@contextmanager
def open_output(
    connection: Connection, database: Path, inputs: Inputs, request: Request, progress: Progress
) -> Iterator[Output]:
    if request.output is None:
        yield Output(held=None if request.store else [])
        return
    locations = [source.location for source in (*inputs.of_batch, *inputs.vocabularies)]
    if not inputs.proteins and request.batch:
        query = "SELECT location FROM stored_sources WHERE batch_key = ? ORDER BY source_key"
        locations += [
            file for (file,) in connection.execute(query, [batches.find(connection, request.batch)]).fetchall()
        ]
    with open_calls(
        as_destination(request.output),
        request.format,
        min_confidence=request.min_confidence,
        one_row_per_protein=request.one_row_per_protein,
        template=None if request.template is None else Path(request.template),
        inputs=[*map(Path, locations), database],
        progress=progress,
    ) as writer:
        transferred = "SELECT ec, present_ec FROM present_ecs WHERE present_ec IS NOT NULL"
        present_ecs = dict(connection.execute(transferred).fetchall()) if writer.needs_proteins else {}
        yield Output(writer, present_ecs=present_ecs)


def stored_rows(database: Path, batch: str, proteins: int) -> pa.Table:
    with connect(database) as connection:
        span = {"batch": batch, "low": 0, "high": proteins}
        rows = connection.sql(statement("export/calls"), params=span).to_arrow_table()
    return rows.select(ANNOTATIONS.names).cast(ANNOTATIONS)


def _ids(prefix: str, keys: pa.ChunkedArray) -> pa.ChunkedArray:
    joined = pc.binary_join(keys.cast(pa.list_(pa.string())), f",{prefix}")
    return pc.if_else(pc.equal(joined, ""), None, pc.binary_replace_slice(joined, 0, 0, prefix))
