"""The one pipeline behind `annotate`. Reading, annotating, and storing and writing each have a thread."""

import shlex
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path

import duckdb
import pyarrow as pa

from rmotif.calling.model import bytes_needed
from rmotif.errors import InputError, RmotifError
from rmotif.interrupts import plain_interrupts
from rmotif.kernels import machine_code
from rmotif.progress import Progress
from rmotif.readers.inputs import Inputs, open_inputs
from rmotif.resources import address_space_advice, usable_memory
from rmotif.running import budget
from rmotif.running.feeds import Feed, Feeds, is_streamed
from rmotif.running.jobs import Engine, Job, Work
from rmotif.running.output import Output, open_output, stored_rows
from rmotif.running.overlap import ahead, impatient_stack
from rmotif.running.request import Done, GenomeOutcome, Request, Summary
from rmotif.running.runs import Run, current_conditions
from rmotif.schemas import CALLS, Annotated
from rmotif.store import batches, names, taxa, vocabularies
from rmotif.store.calibration import caveat
from rmotif.store.connection import Connection, Store, open_reader, require_database, transaction
from rmotif.store.statements import statement
from rmotif.store.writer import open_writer
from rmotif.writers.destination import as_destination, refuse_to_replace

_MANY_FRAGMENTS = 0.15  # As a share of the proteins with a call. A finished genome has a few pseudogenes.
_FEW = 5


def annotate(path: Path, request: Request, progress: Progress) -> Summary:
    started, memory, done = time.monotonic(), usable_memory(request.memory), Done()
    with budget.arrow_threads(request.threads), impatient_stack() as files, ExitStack() as database:
        inputs = files.enter_context(open_inputs(() if request.genomes else request.files, request.genetic_code))
        require_database(path)
        if request.threads > 1 and not request.cluster:
            files.enter_context(ahead(_loading_the_search(), 1))
        opener: Callable[[Path], AbstractContextManager[Store]] = open_writer if request.store else open_reader
        store = database.enter_context(opener(path))
        _store_vocabularies(store, inputs, request)
        with ExitStack() as stages, ExitStack() as opening:
            connection = opening.enter_context(store.session(write=False))
            feeds = _prepare(store, connection, request, memory, progress, stages)
            caveats = _caveats(connection)
            if not (request.store and request.batch and batches.find(connection, request.batch)) or request.replace:
                inputs = inputs.standing_alone()
            refuse_to_replace(as_destination(request.output), database=connection)

            def annotated(jobs: Iterator[Work]) -> Iterator[tuple[Work, Annotated | None]]:
                jobs = stages.enter_context(ahead(jobs, feeds.budget.depth))  # Reads while the model opens.
                with opening, store.session(write=False):
                    engine = stages.enter_context(_open_engine(connection, request, feeds.budget, progress))
                    results = stages.enter_context(ahead(engine(jobs), feeds.budget.depth))
                    output.read_names(connection)
                if (inputs.proteins or request.genomes) and not request.store:
                    database.close()  # A long run keeps no writer out.
                return results

            genomes: tuple[GenomeOutcome, ...] = ()
            if request.genomes:
                from rmotif.running.genomes import GenomeRun

                batch, many = None, GenomeRun(feeds)
                output = stages.enter_context(open_output(connection, path, inputs, request, progress))
                with _explained(many.advice, progress):
                    genomes = many.drain(annotated(many.packs()), output, done)
                    stages.close()
                stored = [(genome.batch, genome.proteins) for genome in genomes if request.store and not genome.error]
            else:
                output = stages.enter_context(open_output(connection, path, inputs, request, progress))
                if not is_streamed(inputs):
                    opening.close()  # Loading takes sessions of its own.
                with _explained(str, progress):
                    feed = feeds.open(inputs)
                with _explained(partial(_advice, feed.run), progress):
                    batch = _drain(annotated(feed.jobs), feed, output, done, feeds)
                stored = [(batch, done.proteins)] if batch else []

    for note in (*caveats, *_fragment_hint(done)):
        progress.note(note)
    held = partial(pa.concat_tables, output.held) if output.held else None
    fetch = (lambda: pa.concat_tables(stored_rows(path, *each) for each in stored)) if stored else held
    model_id, seconds, written = feeds.conditions.model_id, time.monotonic() - started, as_destination(request.output)
    return Summary(batch, model_id, done.proteins, done.statuses, done.resumed, seconds, written, fetch, genomes)


def _loading_the_search() -> Iterator[None]:
    """For another thread: this is Python's work, and opening the database is mostly not."""
    import_module("rmotif.running.threads")
    machine_code.prepare()
    yield


def _prepare(
    store: Store, connection: Connection, request: Request, memory: int, progress: Progress, stages: ExitStack
) -> Feeds:
    limits = budget.plan(request.threads, memory, bytes_needed(connection))
    limits.bind(connection)
    taxonomy = taxa.known(connection)
    taxon_id = None if request.taxon is None else taxonomy.find(request.taxon)
    conditions = current_conditions(connection, taxon_id, request.fast, request.fragments)
    return Feeds(store, request, conditions, taxonomy, limits, progress, stages)


def _fragment_hint(done: Done) -> Iterator[str]:
    if done.like_fragments >= max(_FEW, _MANY_FRAGMENTS * (done.statuses.called + done.statuses.partial)):
        yield (
            f"{done.like_fragments:,} proteins look like fragments and are not marked as such, which lowers their "
            "confidence. If they are genes from a metagenome, pass --fragments."
        )


def _store_vocabularies(store: Store, inputs: Inputs, request: Request) -> None:
    for source in inputs.vocabularies:
        if not request.store:
            raise source.error("a vocabulary has to be stored. Load it first with `rmotif load`.")
        with store.session(write=True) as connection, transaction(connection):
            vocabularies.store(connection, source)
            names.refresh(connection)


def _caveats(connection: Connection) -> list[str]:
    is_behind = connection.execute(statement("running/changed_reference")).fetchall()
    behind = (
        "The model is older than the reference, which has changed since. `rmotif train` learns from it as it is now."
    )
    return [text for text in (behind if is_behind else None, caveat(connection)) if text]


def _open_engine(
    connection: Connection, request: Request, limits: budget.Budget, progress: Progress
) -> AbstractContextManager[Engine]:
    if not request.cluster:
        from rmotif.running.threads import open_threads

        return open_threads(connection, limits, request.fast)
    from rmotif.running.cluster import open_cluster

    return open_cluster(request.cluster, connection, limits, request.fast, progress)


def _drain(
    results: Iterator[tuple[Job, Annotated | None]], feed: Feed, output: Output, done: Done, feeds: Feeds
) -> str | None:
    """Store and write the calls of one batch. Returns its name, if it is stored."""
    run, name, progress = feed.run, feed.name, feeds.progress
    chunks, expected = 0, None
    with progress.task("Annotating", lambda: expected, "proteins") as advance:
        for job, annotated in results:
            calls = annotated.calls if annotated else CALLS.empty_table()
            if run and not chunks:
                name = run.foresee_name(job.chunk)
            if run and job.is_stored:
                calls = run.stored_calls(job.chunk)
                done.resumed += len(job.chunk)
            elif run:
                run.keep(job.chunk, annotated, feeds.budget.chunks_in_flight)
            output.write(job.chunk, calls, name)
            done.add(calls, len(job.chunk))
            chunks, expected = chunks + 1, job.expected
            advance(len(job.chunk))
    feeds.stack.close()  # The output is whole before the run counts as finished.
    batch = run.finish(chunks, done.proteins) if run else None
    for note in feed.reading.notes() if feed.reading else ():
        progress.note(note)
    if batch and batch != name and output.writer:
        progress.note(
            f"The input begins like the batch {name!r}, which the output names, but is stored as {batch!r}. "
            f"`rmotif export --batch {shlex.quote(batch)}` writes it under that name."
        )
    return batch


def _advice(run: Run | None) -> str:
    if not (run and run.checkpoint):
        return ""
    return (
        f" The calls of the first {run.done:,} proteins are kept, hidden from queries: the same command goes on "
        f"from there, and `rmotif drop --unfinished {shlex.quote(run.checkpoint.batch)}` discards them."
    )


@contextmanager
def _explained(advice: Callable[[], str], progress: Progress) -> Iterator[None]:
    """Whatever stops a run, say what is kept and how to go on."""
    try:
        with plain_interrupts():
            yield
    except KeyboardInterrupt:
        progress.note(f"Interrupted.{advice()}")
        raise
    except BrokenPipeError:
        raise
    except InputError as error:
        raise InputError(error.file, error.problem + advice(), error.line) from error
    except RmotifError as error:
        raise RmotifError(f"{error}{advice()}") from error
    except (duckdb.OutOfMemoryException, MemoryError) as error:
        remedy = address_space_advice() or "Raise --memory, or lower --chunk-size or --threads."
        raise RmotifError(f"Out of memory. {remedy}{advice()}") from error
    except OSError as error:
        raise RmotifError(
            f"Cannot write {error.filename or 'the output'}: {error.strerror or error}.{advice()}"
        ) from error
