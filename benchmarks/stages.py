"""The time of each stage of `annotate` on its own, on one thread, with the product's own parts."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from Bio.SeqIO.FastaIO import SimpleFastaParser
from xopen import xopen

from rmotif.calling.annotator import Annotator
from rmotif.calling.model import bytes_needed
from rmotif.progress import Progress
from rmotif.readers.inputs import open_inputs
from rmotif.readers.reading import Reading
from rmotif.resources import granted_memory
from rmotif.running import budget, jobs
from rmotif.running.naming import Naming
from rmotif.running.output import Output
from rmotif.running.runs import StreamRun, current_conditions
from rmotif.store import taxa
from rmotif.store.connection import connect
from rmotif.writers.calls import open_calls


@dataclass(frozen=True)
class Stages:
    """CPU seconds. Storing includes the last checkpoint."""

    decompress: float
    decompress_and_parse: float
    read: float
    annotate: float
    store: float
    write: float


def time_stages(database: Path, fasta: Path, output: Path) -> Stages:
    seconds: dict[str, float] = defaultdict(float)

    @contextmanager
    def timed(stage: str) -> Iterator[None]:
        started = time.process_time()
        yield
        seconds[stage] += time.process_time() - started

    with timed("decompress"), xopen(fasta, "rb", threads=0) as file:
        while file.read(1 << 20):
            pass
    with timed("decompress_and_parse"), xopen(fasta, threads=0) as file:
        for _ in SimpleFastaParser(file):
            pass

    with budget.arrow_threads(1), open_inputs([fasta]) as inputs, connect(database, write=True) as connection:
        budget.plan(1, granted_memory(), bytes_needed(connection)).bind(connection)
        annotator, reading = Annotator.open(connection), Reading(inputs, taxa.known(connection))
        run = StreamRun(
            connection, current_conditions(connection, None), reading, Naming(str(fasta), None, False), Progress()
        )
        enzymes = connection.sql("SELECT ec, name FROM enzymes").to_arrow_table()
        stream = jobs.from_files(reading, current_conditions(connection, None), ())
        with open_calls(output) as writer:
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
                    Output(enzymes, writer).write(job.chunk, annotated.calls)
        with timed("store"):
            run.finish(len(run.digests), run.done)
            connection.execute("CHECKPOINT")
    return Stages(**seconds)
