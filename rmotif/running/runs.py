"""Storing a run in transactions of whole chunks, so that whatever stops it leaves a state to go on from."""

import hashlib
from abc import ABC, abstractmethod
from dataclasses import asdict, replace

import pyarrow as pa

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
from rmotif.store.runs import CALL_TABLES, Checkpoint, RunConditions, delete, interrupted, make_current, store_calls
from rmotif.store.statements import statement
from rmotif.store.writer import ROW_GROUP, Writer
from rmotif.version import __version__

_CALLS_PER_CHUNK_HELD = 4_000_000
_MOST_HELD = 16


def current_conditions(
    connection: Connection, taxon_id: int | None, fast: bool = False, fragments: bool = False
) -> RunConditions:
    vocabulary = hashlib.sha256(repr(sorted(read_retired(connection).items())).encode()).hexdigest()[:12]
    return RunConditions(current_model(connection)[0], __version__, vocabulary, taxon_id, fast, fragments)


class Run(ABC):
    """Nothing is written before the first chunk is ready, so input that is bad from the start leaves no trace."""

    def __init__(self, writer: Writer, conditions: RunConditions, taxonomy: Taxonomy, progress: Progress) -> None:
        self._writer, self._connection = writer, writer.connection
        self._conditions, self._taxonomy, self._progress = conditions, taxonomy, progress
        self.checkpoint: Checkpoint | None = None
        self._obsolete: Checkpoint | None = None
        self._held: list[tuple[Chunk, Annotated | None]] = []
        [(self._stored_before,)] = self._connection.execute("SELECT count(*) FROM stored_calls").fetchall()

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
        with self._writer.session(write=False) as connection:
            rows = connection.sql(statement("running/chunk_calls"), params=span).to_arrow_table()
        return rows.select(CALLS.names).cast(CALLS).sort_by(ORDER)

    def keep(self, chunk: Chunk, annotated: Annotated | None, room: int = 1) -> None:
        """The last chunk waits for `finish`. A session costs more in a huge database, so up to `room` share one."""
        self._held.append((chunk, annotated))
        at_once = min(1 + (self._stored_before + self.done) // _CALLS_PER_CHUNK_HELD, _MOST_HELD, room)
        if len(self._held) >= at_once and not chunk.is_last:
            self._save()

    def finish(self, chunks: int, proteins: int) -> str:
        """Make the calls the batch's current ones, all at once. Returns the batch's name."""
        with self._writer.session() as connection:
            if self._held:
                self._save()
            assert self.checkpoint
            with transaction(connection):
                batch_key, name = self._finish_batch(self.checkpoint)
                make_current(connection, self.checkpoint.run_key, batch_key)
                self._set_taxon(batch_key)
        self.checkpoint = None
        return name

    @abstractmethod
    def foresee_name(self, first: Chunk) -> str:
        """The name that the batch will have, as far as its first chunk tells."""

    def _save(self) -> None:
        chunks = [chunk for chunk, _ in self._held]
        done = chunks[-1].first_ordinal + len(chunks[-1])
        with self._writer.session() as connection, transaction(connection):
            self._writer.merge_small_row_groups(done < ROW_GROUP or len(chunks[0]) < ROW_GROUP // 2)
            checkpoint = replace(self._store_proteins(self.checkpoint or self._begin(), chunks), done=done)
            key = checkpoint.run_key
            store_calls(connection, [(key, chunk.first_ordinal, calls) for chunk, calls in self._held if calls])
            self._record(checkpoint)
        self.checkpoint, self._held = checkpoint, []

    def _set_taxon(self, batch_key: int) -> None:
        connection = self._connection
        if taxon_id := self._conditions.taxon_id:
            taxa.store(connection, self._taxonomy.rows([taxon_id]))
        [(had,)] = connection.execute("SELECT taxon_id FROM stored_batches WHERE batch_key = ?", [batch_key]).fetchall()
        if had and not taxon_id:
            self._progress.note(f"The batch had the taxon {had}, and these calls have none. Pass --taxon to use it.")
        if had != taxon_id:
            connection.execute("UPDATE stored_batches SET taxon_id = ? WHERE batch_key = ?", [taxon_id, batch_key])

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

    def _store_proteins(self, checkpoint: Checkpoint, chunks: list[Chunk]) -> Checkpoint:
        return checkpoint

    def _finish_batch(self, checkpoint: Checkpoint) -> tuple[int, str]:
        return checkpoint.batch_key, checkpoint.batch


class BatchRun(Run):
    """Renews the calls of a loaded batch, which keeps its earlier ones until the end."""

    def __init__(
        self,
        writer: Writer,
        conditions: RunConditions,
        taxonomy: Taxonomy,
        progress: Progress,
        batch_key: int,
        batch: str,
    ) -> None:
        super().__init__(writer, conditions, taxonomy, progress)
        self._batch_key, self._batch = batch_key, batch
        self._take_up([run for run in interrupted(self._connection) if run[0].batch_key == batch_key])

    def foresee_name(self, first: Chunk) -> str:
        return self._batch

    def _begin(self) -> Checkpoint:
        if self._obsolete:
            delete(self._connection, self._obsolete.run_key)
        return self._create(self._batch_key, self._batch, None)


class StreamRun(Run):
    """Stores proteins with their calls, in a batch that is hidden until the end."""

    def __init__(
        self, writer: Writer, conditions: RunConditions, reading: Reading, naming: Naming, progress: Progress
    ) -> None:
        super().__init__(writer, conditions, reading.taxonomy, progress)
        self._reading, self._naming = reading, naming
        self._take_up([run for run in interrupted(self._connection) if self._is_mine(run[0])])
        own = self.checkpoint or self._obsolete
        self._own_key = own.batch_key if own else None
        self._sure_name = naming.unrivalled(self._connection, self._own_key)
        query = "SELECT digest FROM stored_chunks WHERE batch_key = ? ORDER BY chunk"
        rows = self._connection.execute(query, [self.checkpoint.batch_key]).fetchall() if self.checkpoint else []
        self.digests = [digest for (digest,) in rows]  # Of the chunks that an interrupted run has stored.

    def keep(self, chunk: Chunk, annotated: Annotated | None, room: int = 1) -> None:
        self._cut_back(chunk.number, chunk.first_ordinal)
        super().keep(chunk, annotated, room)

    def finish(self, chunks: int, proteins: int) -> str:
        self._cut_back(chunks, proteins)
        return super().finish(chunks, proteins)

    def foresee_name(self, first: Chunk) -> str:
        if self._sure_name:
            return self._sure_name
        locations = [source.location for source in self._reading.inputs.of_batch]
        with self._writer.session(write=False) as connection:
            return self._naming.foresee(connection, self._own_key, first, locations)

    def _is_mine(self, checkpoint: Checkpoint) -> bool:
        is_same_file = checkpoint.input == self._naming.location or self._naming.given is not None
        return checkpoint.input is not None and is_same_file and self._naming.accepts(checkpoint.batch)

    def _begin(self) -> Checkpoint:
        if self._obsolete:
            batches.delete(self._connection, self._obsolete.batch_key)
        name = self._sure_name or self._naming.provisional(self._connection)
        return self._create(
            batches.create(self._connection, name, self._conditions.taxon_id), name, self._naming.location
        )

    def _store_proteins(self, checkpoint: Checkpoint, chunks: list[Chunk]) -> Checkpoint:
        batches.store_chunks(self._connection, [(checkpoint.batch_key, chunk) for chunk in chunks])
        repeating = [chunk.number for chunk in chunks if len(chunk.earlier)]
        return replace(checkpoint, last_repeat=max([checkpoint.last_repeat, *repeating]))

    def _finish_batch(self, checkpoint: Checkpoint) -> tuple[int, str]:
        taxa.refresh(self._connection, self._taxonomy)
        batches.finish(self._connection, checkpoint.batch_key, self._reading.inputs)
        if self._sure_name == checkpoint.batch:
            return checkpoint.batch_key, checkpoint.batch
        return self._naming.settle(self._connection, checkpoint.batch_key)

    def _cut_back(self, chunks: int, proteins: int) -> None:
        """Remove what an interrupted run stored beyond the place where the input now differs."""
        connection, checkpoint = self._connection, self.checkpoint
        if checkpoint is None or len(self.digests) <= chunks:
            return
        if 0 < chunks <= checkpoint.last_repeat:  # A chunk that must go may have added to the ones before it.
            with self._writer.session(), transaction(connection):
                batches.delete(connection, checkpoint.batch_key)
            self.checkpoint = None
            raise RmotifError("The input has changed since the interrupted run, whose work is now dropped. Run again.")
        self._progress.note(f"The input has changed since then: only its first {proteins:,} proteins are kept.")
        checkpoint = replace(checkpoint, done=proteins, last_repeat=checkpoint.last_repeat if chunks else -1)
        with self._writer.session(), transaction(connection):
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
