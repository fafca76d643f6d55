"""The time of each stage of `annotate` on its own, on one thread, with the product's own parts."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from xopen import xopen

from rmotif.calling.annotator import Annotator
from rmotif.calling.model import bytes_needed
from rmotif.progress import Progress
from rmotif.readers.inputs import open_inputs
from rmotif.readers.reading import Reading
from rmotif.resources import granted_memory
from rmotif.running import budget, jobs
from rmotif.running.naming import Naming
from rmotif.running.output import open_output
from rmotif.running.request import Request
from rmotif.running.runs import StreamRun, current_conditions
from rmotif.store import taxa
from rmotif.store.writer import open_writer


@dataclass(frozen=True)
class Stages:
    """CPU seconds for each protein. Reading includes decompressing, and storing its checkpoints."""

    decompress: float
    read: float
    annotate: float
    store: float
    write: float


def time_stages(database: Path, file: Path, output: Path, fast: bool) -> Stages:
    seconds: dict[str, float] = defaultdict(float)

    @contextmanager
    def timed(stage: str) -> Iterator[None]:
        started = time.process_time()
        yield
        seconds[stage] += time.process_time() - started

    with timed("decompress"), xopen(file, "rb", threads=0) as opened:
        while opened.read(1 << 20):
            pass

    with budget.arrow_threads(1), open_inputs([file]) as inputs, open_writer(database) as writer, ExitStack() as stack:
        with writer.session() as connection:
            budget.plan(1, granted_memory(), bytes_needed(connection)).bind(connection)
            annotator, reading = Annotator.open(connection, fast), Reading(inputs, taxa.known(connection))
            conditions, request = current_conditions(connection, None, fast), Request((file,), output=output)
            run = StreamRun(writer, conditions, reading, Naming(str(file), None, False), Progress())
            table = stack.enter_context(open_output(connection, database, inputs, request, Progress()))
            table.read_names(connection)
        stream, proteins = jobs.from_files(reading, conditions, ()), 0
        while True:
            with timed("read"):
                job = next(stream, None)
            if job is None:
                break
            if job.chunk.number == 0:
                annotator.annotate(job.queries.slice(0, 100), 1)  # Loading the compiled kernels is start-up.
            with timed("annotate"):
                annotated = annotator.annotate(job.queries, 1)
            with timed("store"):
                run.keep(job.chunk, annotated)
            with timed("write"):
                table.write(job.chunk, annotated.calls, file.name)
            proteins += len(job.chunk)
        with timed("store"):
            run.finish(0, proteins)
    return Stages(**{stage: spent / proteins for stage, spent in seconds.items()})
