"""Real Dask processes, which listen on the loopback interface only."""

import os
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest
from distributed import Client

import rmotif
from rmotif import RmotifError
from tests.running.helpers import QUERIES, RMOTIF, AfterProteins, batch_states, rows, wait_until

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


class Cluster:
    def __init__(self, folder, stack):
        self.folder, self.stack, port = folder, stack, free_port()
        self.address = f"tcp://127.0.0.1:{port}"
        self.scheduler = self._start("scheduler", ["scheduler", "--port", str(port)], {})
        self.client = stack.enter_context(Client(self.address, timeout=60, set_as_default=False))

    def add_worker(self, name, memory="0", **environment):
        options = ["--no-nanny", "--nthreads", "1", "--memory-limit", memory, "--name", name]
        return self._start(name, ["worker", self.address, *options], environment)

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def _start(self, name, arguments, environment):
        with (self.folder / f"{name}.log").open("w") as log:
            command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
            process = subprocess.Popen(command, stderr=log, cwd=self.folder, env=os.environ | environment)
        self.stack.enter_context(process)
        self.stack.callback(process.kill)
        return process


@pytest.fixture
def cluster(tmp_path):
    with ExitStack() as stack:
        yield Cluster(tmp_path, stack)


def test_calls_are_a_single_machines_when_a_worker_dies_and_another_joins(
    cluster, trained, many, calls_of_many, tmp_path
):
    doomed = cluster.add_worker("doomed")
    cluster.add_worker("steady", RMOTIF_CACHE=str(tmp_path / "its own cache"))
    cluster.client.wait_for_workers(2, timeout=60)
    most_tasks = []

    def disturb():
        most_tasks.append(cluster.client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks)))
        cluster.add_worker("late")
        cluster.client.wait_for_workers(3, timeout=60)
        doomed.kill()

    database = rmotif.open(trained.path, progress=AfterProteins(500, disturb))
    database.annotate(many, output=tmp_path / "calls.tsv", cluster=cluster.address, chunk_size=50)
    assert (tmp_path / "calls.tsv").read_bytes() == calls_of_many
    assert batch_states(trained) == [("many", "annotated", 3000)]
    assert most_tasks[0] <= 6
    for name in ("doomed", "steady", "late"):
        assert cluster.log(name).count("Starting Worker plugin rmotif") == 1
    wait_until(lambda: "Removing Worker plugin rmotif" in cluster.log("steady"))


def test_a_lost_scheduler_leaves_a_run_to_resume(cluster, trained, many, calls_of_many, tmp_path):
    cluster.add_worker("only")
    database = rmotif.open(trained.path, progress=AfterProteins(200, cluster.scheduler.kill))
    with pytest.raises(RmotifError, match=r"Lost the Dask scheduler.*same command"):
        database.annotate(many, cluster=cluster.address, chunk_size=100)
    assert trained.annotate(many, output=tmp_path / "calls.tsv", chunk_size=100).resumed >= 200
    assert (tmp_path / "calls.tsv").read_bytes() == calls_of_many


def test_a_worker_with_too_little_memory_or_another_version_is_named(cluster, trained, tmp_path):
    cluster.add_worker("small", memory="300MB")
    cluster.client.wait_for_workers(1, timeout=60)
    with pytest.raises(RmotifError, match=r"Too little memory.*tcp://127.0.0.1.*300 MB"):
        trained.annotate(QUERIES, cluster=cluster.address)

    older = tmp_path / "older"
    (older / "rmotif").mkdir(parents=True)
    (older / "rmotif/__init__.py").write_text("__version__ = '0.0.1'\n")
    (older / "rmotif-0.0.1.dist-info").mkdir()
    (older / "rmotif-0.0.1.dist-info/METADATA").write_text("Name: rmotif\nVersion: 0.0.1\n")
    cluster.add_worker("older", PYTHONPATH=str(older))
    cluster.client.wait_for_workers(2, timeout=60)
    with pytest.raises(RmotifError, match=r"worker tcp://127.0.0.1.* has rmotif 0.0.1"):
        trained.annotate(QUERIES, cluster=cluster.address)
    assert batch_states(trained) == []


def test_an_unreachable_scheduler_is_named(trained):
    address = f"127.0.0.1:{free_port()}"
    with pytest.raises(RmotifError, match=f"Cannot reach a Dask scheduler at {address}"):
        trained.annotate(QUERIES, cluster=address)
    assert rows(trained, "FROM runs") == []


def test_a_local_cluster_gives_the_same_calls(trained, many, calls_of_many):
    options = ["--cluster", "local", "--threads", "2", "--chunk-size", "500", "--no-store", "--db", trained.path]
    job = subprocess.run([*RMOTIF, "annotate", many, *options], capture_output=True, timeout=120)
    assert (job.returncode, job.stdout) == (0, calls_of_many)
    assert b"distributed" not in job.stderr
