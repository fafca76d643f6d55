"""The one pipeline behind `annotate`. Reading, annotating, and storing and writing each have a thread."""

import shlex
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.calling.model import bytes_needed
from rmotif.constants import LIKE_A_FRAGMENT
from rmotif.errors import InputError, RmotifError
from rmotif.interrupts import plain_interrupts
from rmotif.progress import Progress
from rmotif.readers.inputs import Inputs, open_inputs
from rmotif.resources import usable_memory
from rmotif.running import budget
from rmotif.running.feeds import Feeds
from rmotif.running.jobs import Engine, Job
from rmotif.running.output import Output, open_output, stored_rows
from rmotif.running.overlap import ahead, impatient_stack
from rmotif.running.request import Request, Summary, Tally
from rmotif.running.runs import Run, current_conditions
from rmotif.schemas import CALLS, Annotated
from rmotif.store import batches, taxa, vocabularies
from rmotif.store.connection import Connection, connect, transaction
from rmotif.writers.destination import as_destination

_MANY_FRAGMENTS = 0.15  # As a share of the proteins with a call. A finished genome has a few pseudogenes.
_FEW = 5


@dataclass
class _Done:
    chunks: int = 0
    proteins: int = 0
    resumed: int = 0
    like_fragments: int = 0
    expected: int | None = None
    statuses: Tally = field(default_factory=Tally)


def annotate(path: Path, request: Request, progress: Progress) -> Summary:
    started, memory = time.monotonic(), usable_memory(request.memory)
    with budget.arrow_threads(request.threads), impatient_stack() as files, ExitStack() as database:
        inputs = files.enter_context(open_inputs(request.files))
        # Opened to be read, a missing database is an error, and is not created.
        connection = database.enter_context(connect(path, write=request.store and path.exists()))
        limits = budget.plan(request.threads, memory, bytes_needed(connection))
        limits.bind(connection)
        _store_vocabularies(connection, inputs, request)
        taxonomy = taxa.known(connection)
        taxon_id = None if request.taxon is None else taxonomy.find(request.taxon)
        conditions = current_conditions(connection, taxon_id, request.fast, request.fragments)
        if not (request.store and request.batch and batches.find(connection, request.batch)) or request.replace:
            inputs = inputs.standing_alone()

        with ExitStack() as stages:
            output = stages.enter_context(open_output(connection, path, inputs, request, progress))
            with _explained(path, None, progress):
                feed = Feeds(request, conditions, taxonomy, limits, progress, stages).open(connection, inputs)
            jobs = stages.enter_context(ahead(feed.jobs, limits.depth))  # Reads while the model opens.
            engine = stages.enter_context(_open_engine(connection, request, limits, progress))
            if inputs.proteins and not request.store:
                database.close()  # A long run keeps no writer out.
            with _explained(path, feed.run, progress):
                done = _drain(stages.enter_context(ahead(engine(jobs), limits.depth)), feed.run, output, progress)
                stages.close()  # The output is whole before the run counts as finished.
                batch = feed.run.finish(done.chunks, done.proteins) if feed.run else None

    for note in feed.reading.notes() if feed.reading else ():
        progress.note(note)
    if done.like_fragments >= max(_FEW, _MANY_FRAGMENTS * (done.statuses.called + done.statuses.partial)):
        progress.note(
            f"{done.like_fragments:,} proteins look like fragments and are not marked as such, which lowers their "
            "confidence. If they are genes from a metagenome, pass --fragments."
        )
    held = partial(pa.concat_tables, output.held) if output.held else None
    fetch = partial(stored_rows, path, batch, done.proteins) if batch else held
    seconds = time.monotonic() - started
    return Summary(
        batch,
        conditions.model_id,
        done.proteins,
        done.statuses,
        done.resumed,
        seconds,
        as_destination(request.output),
        fetch,
    )


def _store_vocabularies(connection: Connection, inputs: Inputs, request: Request) -> None:
    for source in inputs.vocabularies:
        if not request.store:
            raise source.error("a vocabulary has to be stored. Load it first with `rmotif load`.")
        with transaction(connection):
            vocabularies.store(connection, source)


def _open_engine(
    connection: Connection, request: Request, limits: budget.Budget, progress: Progress
) -> AbstractContextManager[Engine]:
    if not request.cluster:
        from rmotif.running.threads import open_threads  # Numba is slow to import, and the input is read meanwhile.

        return open_threads(connection, limits, request.fast)
    from rmotif.running.cluster import open_cluster

    return open_cluster(request.cluster, connection, limits, request.fast, progress)


def _drain(
    results: Iterator[tuple[Job, Annotated | None]], run: Run | None, output: Output, progress: Progress
) -> _Done:
    done = _Done()
    with progress.task("Annotating", lambda: done.expected, "proteins") as advance:
        for job, annotated in results:
            calls = annotated.calls if annotated else CALLS.empty_table()
            if run and job.is_stored:
                calls = run.stored_calls(job.chunk)
                done.resumed += len(job.chunk)
            elif run:
                run.keep(job.chunk, annotated)
            output.write(job.chunk, calls)
            cut_short = calls["row"].filter(pc.match_substring(calls["reason"], LIKE_A_FRAGMENT))
            done.like_fragments += len(pc.unique(cut_short))
            done.statuses.add(calls, len(job.chunk))
            done.chunks, done.proteins, done.expected = done.chunks + 1, done.proteins + len(job.chunk), job.expected
            advance(len(job.chunk))
    return done


@contextmanager
def _explained(path: Path, run: Run | None, progress: Progress) -> Iterator[None]:
    """Whatever stops a run, say what is kept and how to go on."""

    def advice() -> str:
        if not (run and run.checkpoint):
            return ""
        return (
            f" The calls of the first {run.done:,} proteins are kept, hidden from queries: the same command goes on "
            f"from there, and `rmotif drop --unfinished {shlex.quote(run.checkpoint.batch)}` discards them."
        )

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
        raise RmotifError(f"Out of memory. Raise --memory, or lower --chunk-size or --threads.{advice()}") from error
    except (duckdb.IOException, duckdb.TransactionException, duckdb.FatalException) as error:
        raise RmotifError(f"Cannot write {path}. Is the disk full? {str(error).splitlines()[0]}.{advice()}") from error
    except OSError as error:
        raise RmotifError(
            f"Cannot write {error.filename or 'the output'}: {error.strerror or error}.{advice()}"
        ) from error
