"""What runs on a Dask cluster: the model that each worker is given once, and the task that annotates a chunk."""

import threading
from typing import cast

import pyarrow as pa
from distributed import Scheduler, SchedulerPlugin, Worker, WorkerPlugin, get_worker

from rmotif.calling.annotator import Annotator
from rmotif.calling.model import Model
from rmotif.errors import RmotifError
from rmotif.schemas import Annotated
from rmotif.version import __version__


class ModelHolder(WorkerPlugin):
    """The scheduler sends a plugin to every worker, also to one that joins or restarts later."""

    def __init__(self, model: Model, fast: bool) -> None:
        self._model, self._fast = model, fast

    def setup(self, worker: Worker) -> None:
        self._lock = threading.Lock()
        self._annotator: Annotator | None = None

    def annotator(self) -> Annotator:
        """Built by the first task: `setup` runs on the event loop, which must stay free for heartbeats."""
        with self._lock:
            if self._annotator is None:
                self._annotator = Annotator(self._model, fast=self._fast)
            return self._annotator


class ModelRelease(SchedulerPlugin):
    """Frees the workers of the model when its client goes, even if that was killed."""

    def __init__(self, name: str, client_id: str) -> None:
        self.name, self._client_id = name, client_id

    def remove_client(self, scheduler: Scheduler, client: str) -> None:
        if client == self._client_id:
            scheduler.remove_plugin(self.name)
            if self.name in scheduler.worker_plugins:
                scheduler.loop.add_callback(scheduler.unregister_worker_plugin, None, self.name)


def annotate_chunk(holder: str, version: str, queries: pa.Table) -> Annotated:
    """One thread to a task: the worker runs as many at once as it has threads."""
    worker = get_worker()
    require_version(f"worker {worker.address}", __version__, version)
    return cast(ModelHolder, worker.plugins[holder]).annotator().annotate(queries, 1)


def require_version(place: str, found: str | None, wanted: str) -> None:
    if found != wanted:
        has = f"rmotif {found}" if found else "no rmotif"
        raise RmotifError(f"The Dask {place} has {has}, but this is version {wanted}. Install the same one on both.")
