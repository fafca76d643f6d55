"""Sharing the granted cores and memory between the model, the chunks in flight and DuckDB."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import pyarrow as pa

from rmotif.errors import RmotifError
from rmotif.resources import format_size
from rmotif.store.connection import Connection

PROGRAM_BYTES = 400_000_000  # Python with its libraries, and the chunks on their way through one process.
CHUNK_BYTES = 20_000_000
_LEAST_FOR_DUCKDB = 250_000_000
_MOST_FOR_DUCKDB = 1_000_000_000  # It fills what it is given with a cache that a stream has no use for.


@dataclass(frozen=True)
class Budget:
    threads: int
    model_bytes: int
    database_bytes: int
    chunks_in_flight: int  # The most that may be out on a cluster, or wait to be stored.

    @property
    def depth(self) -> int:
        """How many chunks a stage may run ahead of the next. With one thread, the stages take turns."""
        return 2 if self.threads > 1 else 0

    def bind(self, connection: Connection) -> None:
        connection.execute(f"SET threads = {self.threads}; SET memory_limit = '{self.database_bytes}B'")
        connection.execute("SET checkpoint_threshold = '1GB'")  # A session's end makes the only checkpoint.
        connection.execute("SET write_buffer_row_group_count = 1")  # Each chunk is written once, as it comes.


def plan(threads: int, memory: int, model_bytes: int) -> Budget:
    spare = memory - model_bytes - PROGRAM_BYTES
    if spare < _LEAST_FOR_DUCKDB:
        raise RmotifError(
            f"Too little memory: {format_size(memory)} is granted, but the model takes {format_size(model_bytes)} and "
            f"the run needs {format_size(memory - spare + _LEAST_FOR_DUCKDB)} in all. "
            "Raise --memory, or the limit of the container or job."
        )
    database_bytes = min(max(spare // 2, _LEAST_FOR_DUCKDB), _MOST_FOR_DUCKDB)
    return Budget(threads, model_bytes, database_bytes, max(2, (spare - database_bytes) // CHUNK_BYTES))


@contextmanager
def arrow_threads(threads: int) -> Iterator[None]:
    """Arrow's pool belongs to the whole process, so the caller's setting is put back."""
    before = pa.cpu_count()
    pa.set_cpu_count(threads)
    try:
        yield
    finally:
        pa.set_cpu_count(before)
