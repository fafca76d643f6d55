"""Deciding where a request's chunks come from, and which run stores their calls."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from rmotif.errors import RmotifError
from rmotif.progress import Progress
from rmotif.readers.formats import FASTA
from rmotif.readers.inputs import Inputs
from rmotif.readers.reading import Reading
from rmotif.readers.taxonomy import Taxonomy
from rmotif.running import jobs
from rmotif.running.budget import Budget
from rmotif.running.naming import Naming
from rmotif.running.request import Request
from rmotif.running.runs import BatchRun, Run, StreamRun
from rmotif.store import batches, taxa
from rmotif.store.connection import Connection, connect, second_connection, transaction
from rmotif.store.loading import load_inputs
from rmotif.store.runs import RunConditions
from rmotif.store.selection import unknown_batch


@dataclass(frozen=True)
class Feed:
    jobs: Iterator[jobs.Job]
    run: Run | None  # None if nothing is stored.
    reading: Reading | None  # None for a batch that was loaded before.


@dataclass(frozen=True)
class Feeds:
    """`stack` closes what a feed opens."""

    request: Request
    conditions: RunConditions
    taxonomy: Taxonomy
    budget: Budget
    progress: Progress
    stack: ExitStack

    def open(self, connection: Connection, inputs: Inputs) -> Feed:
        if not inputs.proteins:
            return self._loaded(connection, inputs)
        reading = Reading(inputs, self.taxonomy, chunk_proteins=self.request.chunk_size)
        naming = Naming(inputs.proteins[0].location, self.request.batch, self.request.replace)
        # A table beside a FASTA file may give its proteins hits or a taxon, so no call can be made before the end.
        if len(inputs.proteins) > 1 and any(source.format is not FASTA for source in inputs.proteins):
            return self._merged(connection, reading, naming)
        run = StreamRun(connection, self.conditions, reading, naming, self.progress) if self.request.store else None
        return Feed(jobs.from_files(reading, self.conditions, run.digests if run else ()), run, reading)

    def _loaded(self, connection: Connection, inputs: Inputs) -> Feed:
        name = self.request.batch
        if inputs.sides and (name is None or not self.request.store or batches.find(connection, name) is None):
            side = inputs.sides[0]
            raise side.error(f"this file ({side.format.name}) holds no proteins of its own. Give their FASTA file too.")
        if name is None:
            raise RmotifError("These files hold no proteins. Give some, or load vocabularies with `rmotif load`.")
        batch_key = batches.find(connection, name)
        if batch_key is None:
            raise unknown_batch(connection, name)
        if inputs.sides:
            with transaction(connection):
                load_inputs(connection, replace(inputs, vocabularies=[]), name, replace=False, progress=self.progress)
        [(own,)] = connection.execute("SELECT taxon_id FROM stored_batches WHERE batch_key = ?", [batch_key]).fetchall()
        return self._in_place(
            connection, batch_key, name, replace(self.conditions, taxon_id=self.conditions.taxon_id or own), None
        )

    def _merged(self, connection: Connection, reading: Reading, naming: Naming) -> Feed:
        if not self.request.store:
            folder = self.stack.enter_context(TemporaryDirectory(prefix="rmotif-"))
            connection = self.stack.enter_context(connect(Path(folder, "input.duckdb"), write=True))
            self.budget.bind(connection)
        with transaction(connection), self.progress.task("Loading", unit="proteins") as advance:
            batch_key = batches.create(connection, naming.provisional(connection), self.conditions.taxon_id)
            for chunk in reading.chunks():
                batches.store_chunk(connection, batch_key, chunk)
                advance(len(chunk))
            taxa.refresh(connection, self.taxonomy)
            batches.finish(connection, batch_key, reading.inputs)
            batch_key, name = naming.settle(connection, batch_key)
        return self._in_place(connection, batch_key, name, self.conditions, reading)

    def _in_place(
        self, connection: Connection, batch_key: int, name: str, conditions: RunConditions, reading: Reading | None
    ) -> Feed:
        run = (
            BatchRun(connection, conditions, self.taxonomy, self.progress, batch_key, name)
            if self.request.store
            else None
        )
        cursor = self.stack.enter_context(second_connection(connection))
        done = run.done if run else 0
        return Feed(
            jobs.from_batch(cursor, batch_key, self.taxonomy, conditions, self.request.chunk_size, done), run, reading
        )
