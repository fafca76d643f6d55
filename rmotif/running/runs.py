"""Storing a run. Each chunk is one transaction, so whatever stops a run leaves a state to go on from."""

import hashlib
from abc import ABC, abstractmethod
from dataclasses import asdict, replace

import pyarrow as pa
import pyarrow.compute as pc

from rmotif.calling.model import current_model, read_retired
from rmotif.errors import RmotifError
from rmotif.progress import Progress
from rmotif.readers.chunks import Chunk
from rmotif.readers.reading import Reading
from rmotif.readers.taxonomy import Taxonomy
from rmotif.running.naming import Naming
from rmotif.schemas import CALLS, ORDER, Annotated
from rmotif.store import batches, taxa
from rmotif.store.connection import Connection, transaction
from rmotif.store.runs import CALL_TABLES, Checkpoint, RunConditions, delete, interrupted
from rmotif.store.statements import statement
from rmotif.store.streaming import run_on
from rmotif.version import __version__


def current_conditions(
    connection: Connection, taxon_id: int | None, fast: bool = False, fragments: bool = False
) -> RunConditions:
    vocabulary = hashlib.sha256(repr(sorted(read_retired(connection).items())).encode()).hexdigest()[:12]
    return RunConditions(current_model(connection)[0], __version__, vocabulary, taxon_id, fast, fragments)


class Run(ABC):
    """Nothing is written before the first chunk is ready, so input that is bad from the start leaves no trace."""

    def __init__(
        self, connection: Connection, conditions: RunConditions, taxonomy: Taxonomy, progress: Progress
    ) -> None:
        self._connection, self._conditions, self._taxonomy, self._progress = connection, conditions, taxonomy, progress
        self.checkpoint: Checkpoint | None = None
        self._obsolete: Checkpoint | None = None

    @property
    def done(self) -> int:
        return self.checkpoint.done if self.checkpoint else 0

    def stored_calls(self, chunk: Chunk) -> pa.Table:
        assert self.checkpoint
        span = {
            "run_key": self.checkpoint.run_key,
            "low": chunk.first_ordinal,
            "high": chunk.first_ordinal + len(chunk),
        }
        rows = self._connection.sql(statement("running/chunk_calls"), params=span).to_arrow_table()
        return rows.select(CALLS.names).cast(CALLS).sort_by(ORDER)

    def keep(self, chunk: Chunk, annotated: Annotated | None) -> None:
        connection = self._connection
        with transaction(connection):
            checkpoint = self._store_proteins(self.checkpoint or self._begin(), chunk)
            for table, rows in zip(CALL_TABLES, annotated or (), strict=False):
                ordinals = pc.add(rows["row"].cast(pa.int64()), chunk.first_ordinal)
                keyed = rows.drop_columns("row").append_column("ordinal", ordinals)
                keyed = keyed.append_column("run_key", pa.repeat(checkpoint.run_key, len(rows)))
                run_on(connection, keyed, f"INSERT INTO {table} BY NAME FROM incoming")
            checkpoint = replace(checkpoint, done=chunk.first_ordinal + len(chunk))
            self._record(checkpoint)
        self.checkpoint = checkpoint

    def finish(self, chunks: int, proteins: int) -> str:
        """Make the calls the batch's current ones, all at once. Returns the batch's name."""
        connection = self._connection
        assert self.checkpoint
        with transaction(connection):
            batch_key, name = self._finish_batch(self.checkpoint)
            keys = {"run_key": self.checkpoint.run_key, "batch_key": batch_key}
            for (run_key,) in connection.execute(statement("running/superseded_runs"), keys).fetchall():
                delete(connection, run_key)
            connection.execute(statement("running/finish_run"), keys)
            if taxon_id := self._conditions.taxon_id:
                taxa.store(connection, self._taxonomy.rows([taxon_id]))
            [(had,)] = connection.execute(
                "SELECT taxon_id FROM stored_batches WHERE batch_key = ?", [batch_key]
            ).fetchall()
            if had and not taxon_id:
                self._progress.note(
                    f"The batch had the taxon {had}, and these calls have none. Pass --taxon to use it."
                )
            connection.execute("UPDATE stored_batches SET taxon_id = ? WHERE batch_key = ?", [taxon_id, batch_key])
        self.checkpoint = None
        return name

    def _take_up(self, found: list[tuple[Checkpoint, RunConditions]]) -> None:
        for checkpoint, conditions in found[:1]:
            if conditions == self._conditions:
                self.checkpoint = checkpoint
                self._progress.note(f"Resuming an interrupted run, which had reached {checkpoint.done:,} proteins.")
            else:
                self._obsolete = checkpoint
                changed = (
                    "taxon" if conditions.taxon_id != self._conditions.taxon_id else "model, vocabulary or an option"
                )
                self._progress.note(f"The {changed} has changed since the interrupted run: starting again.")

    def _create(self, batch_key: int, batch: str, input: str | None) -> Checkpoint:
        values = {"batch_key": batch_key, "input": input, **asdict(self._conditions)}
        [(run_key,)] = self._connection.execute(statement("running/create_run"), values).fetchall()
        return Checkpoint(run_key, batch_key, batch, input)

    def _record(self, checkpoint: Checkpoint) -> None:
        advance = "UPDATE runs SET proteins_done = ?, last_repeat = ? WHERE run_key = ?"
        self._connection.execute(advance, [checkpoint.done, checkpoint.last_repeat, checkpoint.run_key])

    @abstractmethod
    def _begin(self) -> Checkpoint: ...

    def _store_proteins(self, checkpoint: Checkpoint, chunk: Chunk) -> Checkpoint:
        return checkpoint

    def _finish_batch(self, checkpoint: Checkpoint) -> tuple[int, str]:
        return checkpoint.batch_key, checkpoint.batch


class BatchRun(Run):
    """Renews the calls of a loaded batch, which keeps its earlier ones until the end."""

    def __init__(
        self,
        connection: Connection,
        conditions: RunConditions,
        taxonomy: Taxonomy,
        progress: Progress,
        batch_key: int,
        batch: str,
    ) -> None:
        super().__init__(connection, conditions, taxonomy, progress)
        self._batch_key, self._batch = batch_key, batch
        self._take_up([run for run in interrupted(self._connection) if run[0].batch_key == batch_key])

    def _begin(self) -> Checkpoint:
        if self._obsolete:
            delete(self._connection, self._obsolete.run_key)
        return self._create(self._batch_key, self._batch, None)


class StreamRun(Run):
    """Stores proteins with their calls, in a batch that is hidden until the end."""

    def __init__(
        self, connection: Connection, conditions: RunConditions, reading: Reading, naming: Naming, progress: Progress
    ) -> None:
        super().__init__(connection, conditions, reading.taxonomy, progress)
        self._reading, self._naming = reading, naming
        self._take_up([run for run in interrupted(self._connection) if self._is_mine(run[0])])
        query = "SELECT digest FROM stored_chunks WHERE batch_key = ? ORDER BY chunk"
        rows = self._connection.execute(query, [self.checkpoint.batch_key]).fetchall() if self.checkpoint else []
        self.digests = [digest for (digest,) in rows]  # Of the chunks that an interrupted run has stored.

    def keep(self, chunk: Chunk, annotated: Annotated | None) -> None:
        self._cut_back(chunk.number, chunk.first_ordinal)
        super().keep(chunk, annotated)

    def finish(self, chunks: int, proteins: int) -> str:
        self._cut_back(chunks, proteins)
        return super().finish(chunks, proteins)

    def _is_mine(self, checkpoint: Checkpoint) -> bool:
        is_same_file = checkpoint.input == self._naming.location or self._naming.given is not None
        return checkpoint.input is not None and is_same_file and self._naming.accepts(checkpoint.batch)

    def _begin(self) -> Checkpoint:
        if self._obsolete:
            batches.delete(self._connection, self._obsolete.batch_key)
        name = self._naming.provisional(self._connection)
        return self._create(
            batches.create(self._connection, name, self._conditions.taxon_id), name, self._naming.location
        )

    def _store_proteins(self, checkpoint: Checkpoint, chunk: Chunk) -> Checkpoint:
        if batches.store_chunk(self._connection, checkpoint.batch_key, chunk):
            raise RmotifError(
                "A record repeats a protein whose call is already made, and gives it other InterPro hits or a taxon. "
                "Merge them with `rmotif load FILE... --batch NAME`, then run `rmotif annotate --batch NAME`."
            )
        if chunk.number == 0:
            locations = [source.location for source in self._reading.inputs.of_batch]
            self._naming.refuse_early(self._connection, checkpoint.batch_key, len(chunk), locations)
        return replace(checkpoint, last_repeat=chunk.number) if len(chunk.earlier) else checkpoint

    def _finish_batch(self, checkpoint: Checkpoint) -> tuple[int, str]:
        taxa.refresh(self._connection, self._taxonomy)
        batches.finish(self._connection, checkpoint.batch_key, self._reading.inputs)
        return self._naming.settle(self._connection, checkpoint.batch_key)

    def _cut_back(self, chunks: int, proteins: int) -> None:
        """Remove what an interrupted run stored beyond the place where the input now differs."""
        connection, checkpoint = self._connection, self.checkpoint
        if checkpoint is None or len(self.digests) <= chunks:
            return
        if 0 < chunks <= checkpoint.last_repeat:  # A chunk that must go may have added to the ones before it.
            with transaction(connection):
                batches.delete(connection, checkpoint.batch_key)
            self.checkpoint = None
            raise RmotifError("The input has changed since the interrupted run, whose work is now dropped. Run again.")
        self._progress.note(f"The input has changed since then: only its first {proteins:,} proteins are kept.")
        checkpoint = replace(checkpoint, done=proteins, last_repeat=checkpoint.last_repeat if chunks else -1)
        with transaction(connection):
            for tables, column, key in (
                (batches.PROTEIN_TABLES, "batch_key", checkpoint.batch_key),
                (CALL_TABLES, "run_key", checkpoint.run_key),
            ):
                for table in tables:
                    connection.execute(f"DELETE FROM {table} WHERE {column} = ? AND ordinal >= ?", [key, proteins])
            connection.execute(
                "DELETE FROM stored_chunks WHERE batch_key = ? AND chunk >= ?", [checkpoint.batch_key, chunks]
            )
            self._record(checkpoint)
        self.checkpoint, self.digests = checkpoint, self.digests[:chunks]
