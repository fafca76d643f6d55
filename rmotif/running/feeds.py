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
from rmotif.store.connection import Store, transaction
from rmotif.store.loading import load_inputs, seconds_to_load
from rmotif.store.runs import RunConditions
from rmotif.store.selection import unknown_batch
from rmotif.store.writer import Writer, open_writer


def is_streamed(inputs: Inputs) -> bool:
    """A table beside a FASTA file may give its proteins hits or a taxon, so then no call can be made before the end."""
    return len(inputs.proteins) == 1 or {source.format for source in inputs.proteins} == {FASTA}


@dataclass(frozen=True)
class Feed:
    jobs: Iterator[jobs.Job]
    run: Run | None  # None if nothing is stored.
    reading: Reading | None  # None for a batch that was loaded before.
    name: str  # Of the batch, unless the run foresees another.


@dataclass(frozen=True)
class Feeds:
    """`stack` closes what a feed opens."""

    store: Store
    request: Request
    conditions: RunConditions
    taxonomy: Taxonomy
    budget: Budget
    progress: Progress
    stack: ExitStack

    def open(self, inputs: Inputs) -> Feed:
        if not inputs.proteins:
            return self._loaded(inputs)
        reading = Reading(inputs, self.taxonomy, chunk_proteins=self.request.chunk_size)
        naming = Naming(inputs.proteins[0].location, self.request.batch, self.request.replace)
        if not is_streamed(inputs):
            return self._merged(reading, naming)
        run = None
        if isinstance(self.store, Writer):
            with self.store.session(write=False):
                run = StreamRun(self.store, self.conditions, reading, naming, self.progress)
        stream = jobs.from_files(reading, self.conditions, run.digests if run else ())
        return Feed(stream, run, reading, naming.given or naming.stem)

    def _loaded(self, inputs: Inputs) -> Feed:
        name, store = self.request.batch, self.store
        with store.session(write=False) as connection:
            batch_key = None if name is None else batches.find(connection, name)
            if inputs.sides and (batch_key is None or not self.request.store):
                side = inputs.sides[0]
                raise side.error(
                    f"this file ({side.format.name}) holds no proteins of its own. Give their FASTA file too."
                )
            if name is None:
                raise RmotifError("These files hold no proteins. Give some, or load vocabularies with `rmotif load`.")
            if batch_key is None:
                raise unknown_batch(connection, name)
            [(own,)] = connection.execute(
                "SELECT taxon_id FROM stored_batches WHERE batch_key = ?", [batch_key]
            ).fetchall()
        if inputs.sides and isinstance(store, Writer):
            with store.at_length(seconds_to_load(inputs)), transaction(connection):
                load_inputs(connection, replace(inputs, vocabularies=[]), name, replace=False, progress=self.progress)
        conditions = replace(self.conditions, taxon_id=self.conditions.taxon_id or own)
        return self._in_place(store, batch_key, name, conditions, None)

    def _merged(self, reading: Reading, naming: Naming) -> Feed:
        writer, seconds = self.store, seconds_to_load(reading.inputs)
        if not isinstance(writer, Writer):
            folder = self.stack.enter_context(TemporaryDirectory(prefix="rmotif-"))
            writer, seconds = self.stack.enter_context(open_writer(Path(folder, "input.duckdb"))), 0
            self.budget.bind(writer.connection)
        with (
            writer.at_length(seconds) as connection,
            transaction(connection),
            self.progress.task("Loading", unit="proteins") as advance,
        ):
            batch_key = batches.create(connection, naming.provisional(connection), self.conditions.taxon_id)
            for chunk in reading.chunks():
                batches.store_chunk(connection, batch_key, chunk)
                advance(len(chunk))
            taxa.refresh(connection, self.taxonomy)
            batches.finish(connection, batch_key, reading.inputs)
            batch_key, name = naming.settle(connection, batch_key)
        return self._in_place(writer, batch_key, name, self.conditions, reading)

    def _in_place(
        self, source: Store, batch_key: int, name: str, conditions: RunConditions, reading: Reading | None
    ) -> Feed:
        run = None
        if isinstance(self.store, Writer):
            with self.store.session(write=False):
                run = BatchRun(self.store, conditions, self.taxonomy, self.progress, batch_key, name)
        done = run.done if run else 0
        stream = jobs.from_batch(source, batch_key, self.taxonomy, conditions, self.request.chunk_size, done)
        return Feed(stream, run, reading, name)
