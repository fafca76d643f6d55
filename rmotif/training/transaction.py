"""Loading a reference, learning from it and storing the model, in one transaction."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

import duckdb

from rmotif.constants import REFERENCE, File
from rmotif.errors import RmotifError
from rmotif.progress import Progress
from rmotif.readers.inputs import open_inputs
from rmotif.resources import address_space_advice, format_size, granted_threads, usable_memory
from rmotif.rules.mining import store_transactions
from rmotif.store import names
from rmotif.store.calibration import caveat
from rmotif.store.engine import Connection, scratch_within, transaction
from rmotif.store.loading import load_inputs
from rmotif.store.non_enzymes import confirm, open_question
from rmotif.store.statements import statement
from rmotif.store.streaming import small_cache
from rmotif.store.writer import open_writer
from rmotif.training.reference import read_reference
from rmotif.training.settings import TrainingSettings

_TOO_SMALL = (
    " Add your proteins to Swiss-Prot instead: `rmotif fetch`, `rmotif load FILE --batch reference`, `rmotif train`."
)
_SECONDS = 120  # Roughly what it takes, and so what a copy of the database may cost that keeps it readable meanwhile.
_PROGRAM_BYTES = 600_000_000
_BYTES_PER_RESIDUE, _WHILE_MINING = 15, 9  # Outside DuckDB: at the peak, and when DuckDB has its own.
_BYTES_PER_THREAD = 150_000_000  # Of DuckDB's, which it cannot spill.
_LEAST_FOR_DUCKDB, _ENOUGH_FOR_DUCKDB = 300_000_000, 1_000_000_000


@dataclass(frozen=True)
class TrainingSummary:
    model_id: str
    proteins: int
    enzymes: int
    ecs: int
    families: int
    decoy_families: int
    motifs: int
    reactive_motifs: int
    rules: int
    calibrated: bool
    seconds: float


def train(
    path: Path,
    files: Sequence[File],
    settings: TrainingSettings,
    threads: int | None,
    progress: Progress,
    *,
    memory: str | int | None = None,
    non_enzymes: bool = False,
) -> TrainingSummary:
    started, granted, threads = time.monotonic(), usable_memory(memory), int(threads or granted_threads())
    _require_memory(granted, 0)
    with ExitStack() as stack:
        inputs = stack.enter_context(open_inputs(files))
        writer = stack.enter_context(open_writer(path))
        connection = stack.enter_context(writer.at_length(_SECONDS))
        _limit(connection, *_for_duckdb(granted, 0, threads))
        with _out_of_memory_explained(granted), transaction(connection), ExitStack() as if_unfinished:
            if files:
                load_inputs(connection, inputs, REFERENCE, replace=True, progress=progress)
                if_unfinished.callback(progress.note, "Training stopped, so the database is left as it was.")
            if non_enzymes:
                confirm(connection)
            elif question := open_question(connection, settings.include_unreviewed):
                raise RmotifError(question)
            residues, fingerprint = connection.execute(statement("running/reference_size")).fetchall()[0]
            _require_memory(granted, residues)
            for_duckdb, threads = _for_duckdb(granted - _WHILE_MINING * residues, residues, threads)
            _limit(connection, for_duckdb, threads)
            proteins = read_reference(connection, settings)

            from rmotif.calling import cache  # These need numba, which the demo first sets compiling on another core.
            from rmotif.calling.model import store_model
            from rmotif.motifs.library import library_of
            from rmotif.training.trainer import trainer

            learner = trainer(connection, settings, threads, progress)
            with small_cache(connection), scratch_within(for_duckdb, writer.folder):
                model, transactions, calibrated, clades_held_out = learner.train(proteins)
            with progress.task("Storing the model"):
                cache.write(model.model_id, model.tables, library_of(model.motifs, threads))
                facts = {"calibrated": calibrated, "clades_held_out": clades_held_out, "reference": fingerprint}
                store_model(connection, model, len(proteins), asdict(settings) | facts)
                store_transactions(connection, proteins["batch_key"][0].as_py(), transactions, settings.rules)
                names.refresh(connection)
            if_unfinished.pop_all()
        counts = connection.execute(statement("training/model_size")).fetchall()[0]
        warning = caveat(connection)
    if warning:
        progress.note(warning + _TOO_SMALL * (not calibrated))
    enzymes = sum(map(bool, proteins["ecs"].to_pylist()))
    seconds = time.monotonic() - started
    return TrainingSummary(model.model_id, len(proteins), enzymes, *counts, calibrated, seconds)  # type: ignore[call-arg]


def _require_memory(granted: int, residues: int) -> None:
    needed = _PROGRAM_BYTES + _LEAST_FOR_DUCKDB + _BYTES_PER_RESIDUE * residues
    if granted < needed:
        what = f"training on {residues:,} residues needs about" if residues else "any training needs"
        raise RmotifError(
            f"Too little memory: {format_size(granted)} is granted, and {what} {format_size(needed)}. "
            "Raise --memory, or the limit of the container or job."
        )


def _for_duckdb(free: int, residues: int, threads: int) -> tuple[int, int]:
    """Bytes and threads for a connection, of which one works at a time. More memory would only be filled with cache."""
    memory = min(free - _PROGRAM_BYTES, max(_ENOUGH_FOR_DUCKDB, 8 * residues, _BYTES_PER_THREAD * threads))
    return memory, min(threads, memory // _BYTES_PER_THREAD)


def _limit(connection: Connection, memory: int, threads: int) -> None:
    connection.execute(f"SET threads = {threads}; SET memory_limit = '{memory}B'")


@contextmanager
def _out_of_memory_explained(granted: int) -> Iterator[None]:
    try:
        yield
    except (duckdb.OutOfMemoryException, MemoryError) as error:
        remedy = address_space_advice() or "Raise --memory or the job's limit, or lower --threads."
        raise RmotifError(f"Out of memory, with {format_size(granted)} granted. {remedy}") from error
