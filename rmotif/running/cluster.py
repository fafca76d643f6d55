"""Annotating chunks on a Dask cluster. Workers see neither the input files nor the database."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import cast

from rmotif.calling.model import Model, current_model, read_retired, read_tables
from rmotif.errors import RmotifError
from rmotif.progress import Progress
from rmotif.resources import format_size
from rmotif.running.budget import PROGRAM_BYTES, Budget
from rmotif.running.jobs import Engine, Work
from rmotif.schemas import Annotated
from rmotif.store.connection import Connection
from rmotif.version import __version__

try:
    import dask
    from distributed import Client, Future, KilledWorker, LocalCluster
    from distributed.client import FutureCancelledError

    from rmotif.running.worker import ModelHolder, ModelRelease, annotate_chunk, require_version
except ModuleNotFoundError as error:
    raise RmotifError("--cluster needs Dask. Install it with: pip install 'rmotif[cluster]'") from error

_SECONDS_TO_CONNECT = 4
_SECONDS_BETWEEN_LOOKS = 10
_MOST_LOCAL_WORKERS = 4  # Each holds a copy of the model's tables.
_LOOPBACK = "127.0.0.1"


@contextmanager
def open_cluster(
    address: str, connection: Connection, limits: Budget, fast: bool, progress: Progress
) -> Iterator[Engine]:
    with ExitStack() as stack:
        # A chunk travels in its task, where the scheduler has it to run again if a worker dies.
        stack.enter_context(dask.config.set({"distributed.admin.large-graph-warning-threshold": "1GB"}))
        if address == "local":
            address = stack.enter_context(_local_cluster(limits.threads)).scheduler_address
        client = stack.enter_context(_connect(address))
        _check_workers(client, limits.model_bytes)
        holder = f"rmotif-{client.id}"
        client.register_plugin(ModelRelease(holder, client.id), name=holder)
        client.register_plugin(ModelHolder(_read_model(connection), fast), name=holder)
        yield partial(_annotate, client, holder, limits.chunks_in_flight, progress)


def _read_model(connection: Connection) -> Model:
    return Model(*current_model(connection), read_tables(connection), read_retired(connection))


def _local_cluster(threads: int) -> LocalCluster:
    workers = next(count for count in range(_MOST_LOCAL_WORKERS, 0, -1) if threads % count == 0)
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=threads // workers,
        host=_LOOPBACK,
        dashboard_address=f"{_LOOPBACK}:0",
        worker_dashboard_address=f"{_LOOPBACK}:0",
        scheduler_kwargs={"dashboard": False},
        memory_limit=0,  # Dask would count the memory-mapped model once for each worker, though they share it.
        silence_logs=logging.CRITICAL,
    )


def _connect(address: str) -> Client:
    try:
        return Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise RmotifError(
            f"Cannot reach a Dask scheduler at {address} ({error}). Check the address, such as tcp://HOST:8786, "
            "and that `dask scheduler` runs there."
        ) from error


def _check_workers(client: Client, model_bytes: int) -> None:
    versions = cast(dict, client.get_versions(packages=["rmotif"]))
    places = {"scheduler": versions["scheduler"]} | {f"worker {at}": found for at, found in versions["workers"].items()}
    for place, found in places.items():
        require_version(place, found["packages"]["rmotif"], __version__)
    for at, worker in client.scheduler_info(n_workers=-1)["workers"].items():
        if 0 < (worker["memory_limit"] or 0) < model_bytes + PROGRAM_BYTES:
            raise RmotifError(
                f"Too little memory for the model: the Dask worker {at} has {format_size(worker['memory_limit'])} and "
                f"needs {format_size(model_bytes + PROGRAM_BYTES)}. Raise its --memory-limit."
            )


def _annotate(
    client: Client, holder: str, most_in_flight: int, progress: Progress, jobs: Iterable[Work]
) -> Iterator[tuple[Work, Annotated | None]]:
    """Keeps two chunks out for each of the cluster's threads, and gives them back in order."""
    flying: deque[tuple[Work, Future | None]] = deque()

    def land(down_to: int) -> Iterator[tuple[Work, Annotated | None]]:
        while flying and (len(flying) > down_to or flying[0][1] is None or flying[0][1].done()):
            job, future = flying.popleft()
            yield job, None if future is None else _result(client, future, progress)

    stream = iter(jobs)
    while True:
        try:
            job = next(stream)
        except StopIteration:
            break
        except RmotifError:  # The chunks before a bad record are still worth keeping.
            yield from land(0)
            raise
        with _scheduler_watched():
            future = None
            if job.queries is not None:
                future = client.submit(annotate_chunk, holder, __version__, job.queries, pure=False)
            room = min(most_in_flight, 2 * max(1, sum(client.nthreads().values())))
        flying.append((job, future))
        yield from land(room - 1)
    yield from land(0)


def _result(client: Client, future: Future, progress: Progress) -> Annotated:
    told = False
    with _scheduler_watched():
        while not future.done():
            try:
                future.exception(timeout=_SECONDS_BETWEEN_LOOKS)
            except TimeoutError:
                if not told and not client.nthreads():
                    progress.note("The cluster has no workers. Waiting for some to join.")
                    told = True
        return future.result()


@contextmanager
def _scheduler_watched() -> Iterator[None]:
    try:
        yield
    except KilledWorker as error:
        raise RmotifError("Dask workers keep dying on one chunk. Check their logs and memory limits.") from error
    except (FutureCancelledError, OSError) as error:
        raise RmotifError(f"Lost the Dask scheduler ({str(error).splitlines()[0]}).") from error
