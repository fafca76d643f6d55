"""Several processes and threads on one database."""

import errno
import os
import resource
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import duckdb
import pytest

import rmotif
from rmotif import RmotifError
from rmotif.bundled import SAMPLE
from rmotif.progress import Progress
from rmotif.store import engine, turns
from rmotif.store.connection import connect
from rmotif.store.writer import open_writer
from tests import sample
from tests.running.helpers import QUERIES, RMOTIF, AfterProteins, batch_states, fasta, records, rows, wait_until

BATCHES = "SELECT string_agg(DISTINCT batch, ',' ORDER BY batch) FROM proteins"


def run(database, *words, **options):
    return subprocess.run(
        [*RMOTIF, *words, "--db", database.path], capture_output=True, text=True, timeout=60, **options
    )


def batches_seen_from_outside(database):
    done = run(database, "sql", BATCHES)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()[-1]


def is_one_file(database):
    return [*database.path.parent.glob(f"{database.path.name}*")] == [database.path]


@contextmanager
def notebook(database, read_only):
    code = "import duckdb, sys; c = duckdb.connect(sys.argv[1], sys.argv[2] == 'True'); print(flush=True); input()"
    command = [sys.executable, "-c", code, database.path, str(read_only)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        process.stdout.readline()
        yield process


class AtTask(Progress):
    def __init__(self, description, action):
        self.description, self.action = description, action

    def task(self, description, total=None, unit=""):
        if description == self.description:
            self.action()
        return super().task(description)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(turns, "_SECONDS_OF_A_TURN", 0.05)
    monkeypatch.setattr(turns, "_SECONDS_FOR_OTHER_PROGRAMS", 0.1)


def test_readers_see_the_last_finished_state_during_a_run(trained):
    trained.annotate(QUERIES, batch="earlier")
    seen = []

    def look():
        seen.append(batches_seen_from_outside(trained))
        seen.append(trained.explain("A0QHB0", "earlier").calls[0].ec)
        seen.append(trained.annotate(QUERIES, store=False).proteins)

    rmotif.open(trained.path, progress=AfterProteins(100, look)).annotate(QUERIES, chunk_size=100, threads=1)
    assert seen == ["earlier,reference", "2.1.3.3", 245]
    assert rows(trained, BATCHES) == [("earlier,query,reference",)]
    assert is_one_file(trained)


def test_readers_see_the_earlier_model_during_training(trained, tmp_path):
    few = sample.write_reference(tmp_path / "few.tsv", list(sample.reference().values())[:20])
    earlier, seen = trained.info().model.model_id, []
    trained.path.chmod(0o640)

    def look():
        seen.extend([batches_seen_from_outside(trained), trained.info().model.model_id])

    summary = rmotif.open(trained.path, progress=AtTask("Storing the model", look)).train(few)
    assert seen == ["reference", earlier]
    assert trained.info().model.model_id == summary.model_id != earlier
    assert trained.path.stat().st_mode & 0o777 == 0o640
    assert is_one_file(trained)


def test_a_second_writer_waits_and_says_for_whom(trained):
    command = [*RMOTIF, "load", QUERIES, "--batch", "second", "--db", trained.path]
    with open_writer(trained.path):
        job = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        assert f"Waiting for process {os.getpid()}" in job.stderr.readline()
    job.communicate(timeout=60)
    assert (job.returncode, batch_states(trained)) == (0, [("second", "loaded", 245)])
    assert is_one_file(trained)


@pytest.mark.parametrize("read_only", [True, False])
def test_a_writer_waits_for_a_notebook_and_says_so(trained, caplog, impatient, read_only):
    with ThreadPoolExecutor(1) as pool:
        with notebook(trained, read_only) as process:
            loading = pool.submit(trained.load, QUERIES, batch="later")
            wait_until(lambda: f"Waiting for process {process.pid} (`python" in caplog.text)
            assert not read_only or batches_seen_from_outside(trained) == "reference"
        assert loading.result().proteins == 245


def test_a_reader_names_the_program_that_locks_it_out(trained, impatient):
    with notebook(trained, False) as process, pytest.raises(RmotifError, match=f"process {process.pid} .*read_only"):
        trained.info()


def test_a_program_never_waits_for_itself(trained, impatient):
    for held in (lambda: duckdb.connect(trained.path), lambda: connect(trained.path, write=True)):
        for verb in (trained.info, lambda: trained.load(QUERIES, batch="never")):
            with held(), pytest.raises(RmotifError, match="open elsewhere in this program"):
                verb()


def test_threads_of_one_program_take_turns(trained):
    with ThreadPoolExecutor(2) as pool:
        runs = [pool.submit(trained.annotate, QUERIES, batch=name, chunk_size=50) for name in "ab"]
        while not all(future.done() for future in runs):
            assert {count for (count,) in rows(trained, "SELECT count(*) FROM proteins GROUP BY batch")} <= {245, 1843}
    assert [future.result().batch for future in runs] == ["a", "b"]


def test_a_second_read_leaves_the_first_one_its_lock(trained):
    with trained.relation("FROM proteins"):
        trained.info()
        code = "import duckdb, sys; duckdb.connect(sys.argv[1])"
        assert b"lock" in subprocess.run([sys.executable, "-c", code, trained.path], capture_output=True).stderr


def test_what_a_killed_writer_left_goes_with_the_next(trained):
    code = "import os, sys, pathlib; from rmotif.store.connection import connect\n"
    code += "with connect(pathlib.Path(sys.argv[1]), write=True, seconds=99) as c:\n"
    code += "    c.execute('DELETE FROM models'); os._exit(1)"
    subprocess.run([sys.executable, "-c", code, trained.path], check=False)
    assert not is_one_file(trained)
    assert trained.annotate(QUERIES).proteins == 245
    assert is_one_file(trained)


def test_small_runs_share_row_groups(trained, tmp_path):
    proteins = records(QUERIES)
    for number in range(5):
        trained.annotate(fasta(tmp_path / f"{number}.faa", proteins[20 * number :][:20]))
    for table in ("stored_proteins", "stored_calls"):
        assert rows(trained, f"SELECT count(DISTINCT row_group_id) FROM pragma_storage_info('{table}')") <= [(2,)]


@pytest.mark.parametrize(
    "words", [("load", SAMPLE / "reference.tsv.gz", "--batch", "more"), ("train", SAMPLE / "reference.tsv.gz")]
)
def test_a_full_disk_is_named_and_loses_nothing(trained, words):
    done = run(trained, *words, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)))
    assert (done.returncode, "is full" in done.stderr, "Traceback" in done.stderr) == (1, True, False), done.stderr
    assert rows(trained, BATCHES) == [("reference",)]


def test_a_file_system_without_locks_is_named(trained, monkeypatch):
    def refuse(*arguments):
        raise OSError(errno.ENOLCK, "No locks available")

    said = f'IO Error: Could not set lock on file "{trained.path}": No locks available'
    with pytest.raises(RmotifError, match="does not support locks"), engine.opening(trained.path):
        raise duckdb.IOException(said)
    monkeypatch.setattr("portalocker.portalocker.LOCKER", refuse)
    with pytest.raises(RmotifError, match="does not support locks"):
        trained.load(QUERIES, batch="never")
    assert is_one_file(trained)
