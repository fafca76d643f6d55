"""A run's life in the store. Each chunk is one transaction, so whatever stops a run leaves a state to go on from."""

import hashlib
from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass, replace

import pyarrow as pa
import pyarrow.compute as pc

from rmotif.calling.model import current_model, read_retired
from rmotif.calling.tables import CALLS, ORDER, Annotated
from rmotif.errors import RmotifError
from rmotif.progress import Progress
from rmotif.readers.chunk import Chunk
from rmotif.readers.chunks import Reading
from rmotif.readers.taxonomy import Taxonomy
from rmotif.running.naming import Naming
from rmotif.store import batches, taxa
from rmotif.store.arrow import run_on
from rmotif.store.connection import Connection, transaction
from rmotif.store.statements import statement
from rmotif.version import __version__

_PER_PROTEIN = ("stored_proteins", "stored_ecs", "stored_sites", "stored_interpro_hits")
_PER_CALL = ("stored_calls", "stored_candidates")  # In the order of Annotated.


@dataclass(frozen=True)
class Terms:
    """All that calls depend on besides the input. Only a run on the same terms is resumed."""

    model_id: str
    rmotif_version: str
    vocabulary: str  # A hash of the retired EC numbers, which can be loaded after training.
    taxon_id: int | None


def current_terms(connection: Connection, taxon_id: int | None) -> Terms:
    vocabulary = hashlib.sha256(repr(sorted(read_retired(connection).items())).encode()).hexdigest()[:12]
    return Terms(current_model(connection)[0], __version__, vocabulary, taxon_id)


@dataclass(frozen=True)
class Place:
    """How far a run has come."""

    run_key: int
    batch_key: int
    batch: str
    input: str | None
    done: int = 0
    last_repeat: int = -1


def interrupted(connection: Connection) -> list[tuple[Place, Terms]]:
    rows = connection.execute(statement("running/interrupted_runs")).fetchall()
    return [(Place(*row[:6]), Terms(*row[6:])) for row in rows]


def delete(connection: Connection, run_key: int) -> None:
    for table in (*_PER_CALL, "runs"):
        connection.execute(f"DELETE FROM {table} WHERE run_key = ?", [run_key])


class Run(ABC):
    """Nothing is written before the first chunk is ready, so input that is bad from the start leaves no trace."""

    def __init__(self, connection: Connection, terms: Terms, taxonomy: Taxonomy, progress: Progress) -> None:
        self._connection, self._terms, self._taxonomy, self._progress = connection, terms, taxonomy, progress
        self.place: Place | None = None
        self._obsolete: Place | None = None

    @property
    def done(self) -> int:
        return self.place.done if self.place else 0

    def stored_calls(self, chunk: Chunk) -> pa.Table:
        assert self.place
        span = {"run_key": self.place.run_key, "low": chunk.first_ordinal, "high": chunk.first_ordinal + len(chunk)}
        rows = self._connection.sql(statement("running/chunk_calls"), params=span).to_arrow_table()
        return rows.select(CALLS.names).cast(CALLS).sort_by(ORDER)

    def keep(self, chunk: Chunk, annotated: Annotated | None) -> None:
        connection = self._connection
        with transaction(connection):
            place = self._store_proteins(self.place or self._begin(), chunk)
            for table, rows in zip(_PER_CALL, annotated or (), strict=False):
                ordinals = pc.add(rows["row"].cast(pa.int64()), chunk.first_ordinal)
                keyed = rows.drop_columns("row").append_column("ordinal", ordinals)
                keyed = keyed.append_column("run_key", pa.repeat(place.run_key, len(rows)))
                run_on(connection, keyed, f"INSERT INTO {table} BY NAME FROM incoming")
            place = replace(place, done=chunk.first_ordinal + len(chunk))
            self._record(place)
        self.place = place

    def finish(self, chunks: int, proteins: int) -> str:
        """Make the calls the batch's current ones, all at once. Returns the batch's name."""
        connection = self._connection
        assert self.place
        with transaction(connection):
            batch_key, name = self._finish_batch(self.place)
            keys = {"run_key": self.place.run_key, "batch_key": batch_key}
            for (run_key,) in connection.execute(statement("running/superseded_runs"), keys).fetchall():
                delete(connection, run_key)
            connection.execute(statement("running/finish_run"), keys)
            if taxon_id := self._terms.taxon_id:
                taxa.store(connection, self._taxonomy.rows([taxon_id]))
            [(had,)] = connection.execute(
                "SELECT taxon_id FROM stored_batches WHERE batch_key = ?", [batch_key]
            ).fetchall()
            if had and not taxon_id:
                self._progress.note(
                    f"The batch had the taxon {had}, and these calls have none. Pass --taxon to use it."
                )
            connection.execute("UPDATE stored_batches SET taxon_id = ? WHERE batch_key = ?", [taxon_id, batch_key])
        self.place = None
        return name

    def _take_up(self, found: list[tuple[Place, Terms]]) -> None:
        for place, terms in found[:1]:
            if terms == self._terms:
                self.place = place
                self._progress.note(f"Resuming an interrupted run, which had reached {place.done:,} proteins.")
            else:
                self._obsolete = place
                changed = "taxon" if terms.taxon_id != self._terms.taxon_id else "model or vocabulary"
                self._progress.note(f"The {changed} has changed since the interrupted run: starting again.")

    def _create(self, batch_key: int, batch: str, input: str | None) -> Place:
        values = {"batch_key": batch_key, "input": input, **asdict(self._terms)}
        [(run_key,)] = self._connection.execute(statement("running/create_run"), values).fetchall()
        return Place(run_key, batch_key, batch, input)

    def _record(self, place: Place) -> None:
        advance = "UPDATE runs SET proteins_done = ?, last_repeat = ? WHERE run_key = ?"
        self._connection.execute(advance, [place.done, place.last_repeat, place.run_key])

    @abstractmethod
    def _begin(self) -> Place: ...

    def _store_proteins(self, place: Place, chunk: Chunk) -> Place:
        return place

    def _finish_batch(self, place: Place) -> tuple[int, str]:
        return place.batch_key, place.batch


class BatchRun(Run):
    """Renews the calls of a loaded batch, which keeps its earlier ones until the end."""

    def __init__(
        self, connection: Connection, terms: Terms, taxonomy: Taxonomy, progress: Progress, batch_key: int, batch: str
    ) -> None:
        super().__init__(connection, terms, taxonomy, progress)
        self._batch_key, self._batch = batch_key, batch
        self._take_up([run for run in interrupted(self._connection) if run[0].batch_key == batch_key])

    def _begin(self) -> Place:
        if self._obsolete:
            delete(self._connection, self._obsolete.run_key)
        return self._create(self._batch_key, self._batch, None)


class StreamRun(Run):
    """Stores proteins with their calls, in a batch that is hidden until the end."""

    def __init__(
        self, connection: Connection, terms: Terms, reading: Reading, naming: Naming, progress: Progress
    ) -> None:
        super().__init__(connection, terms, reading.taxonomy, progress)
        self._reading, self._naming = reading, naming
        self._take_up([run for run in interrupted(self._connection) if self._is_mine(run[0])])
        query = "SELECT digest FROM stored_chunks WHERE batch_key = ? ORDER BY chunk"
        rows = self._connection.execute(query, [self.place.batch_key]).fetchall() if self.place else []
        self.digests = [digest for (digest,) in rows]  # Of the chunks that an interrupted run has stored.

    def keep(self, chunk: Chunk, annotated: Annotated | None) -> None:
        self._cut_back(chunk.number, chunk.first_ordinal)
        super().keep(chunk, annotated)

    def finish(self, chunks: int, proteins: int) -> str:
        self._cut_back(chunks, proteins)
        return super().finish(chunks, proteins)

    def _is_mine(self, place: Place) -> bool:
        is_same_file = place.input == self._naming.location or self._naming.given is not None
        return place.input is not None and is_same_file and self._naming.accepts(place.batch)

    def _begin(self) -> Place:
        if self._obsolete:
            batches.delete(self._connection, self._obsolete.batch_key)
        name = self._naming.meanwhile(self._connection)
        return self._create(batches.create(self._connection, name, self._terms.taxon_id), name, self._naming.location)

    def _store_proteins(self, place: Place, chunk: Chunk) -> Place:
        if batches.store_chunk(self._connection, place.batch_key, chunk):
            raise RmotifError(
                "A record repeats a protein whose call is already made, and gives it other InterPro hits or a taxon. "
                "Merge them with `rmotif load FILE... --batch NAME`, then run `rmotif annotate --batch NAME`."
            )
        if chunk.number == 0:
            locations = [source.location for source in self._reading.inputs.of_batch]
            self._naming.refuse_early(self._connection, place.batch_key, len(chunk), locations)
        return replace(place, last_repeat=chunk.number) if len(chunk.earlier) else place

    def _finish_batch(self, place: Place) -> tuple[int, str]:
        taxa.refresh(self._connection, self._taxonomy)
        batches.finish(self._connection, place.batch_key, self._reading.inputs)
        return self._naming.settle(self._connection, place.batch_key)

    def _cut_back(self, chunks: int, proteins: int) -> None:
        """Remove what an interrupted run stored beyond the place where the input now differs."""
        connection, place = self._connection, self.place
        if place is None or len(self.digests) <= chunks:
            return
        if 0 < chunks <= place.last_repeat:  # A chunk that must go may have added to the ones before it.
            with transaction(connection):
                batches.delete(connection, place.batch_key)
            self.place = None
            raise RmotifError("The input has changed since the interrupted run, whose work is now dropped. Run again.")
        self._progress.note(f"The input has changed since then: only its first {proteins:,} proteins are kept.")
        place = replace(place, done=proteins, last_repeat=place.last_repeat if chunks else -1)
        with transaction(connection):
            for tables, column, key in (
                (_PER_PROTEIN, "batch_key", place.batch_key),
                (_PER_CALL, "run_key", place.run_key),
            ):
                for table in tables:
                    connection.execute(f"DELETE FROM {table} WHERE {column} = ? AND ordinal >= ?", [key, proteins])
            connection.execute(
                "DELETE FROM stored_chunks WHERE batch_key = ? AND chunk >= ?", [place.batch_key, chunks]
            )
            self._record(place)
        self.place, self.digests = place, self.digests[:chunks]
