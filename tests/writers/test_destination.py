import shutil
import signal
import subprocess
import sys

import pytest

import rmotif
from rmotif.cli.app import main
from rmotif.writers.destination import open_output
from tests.running.helpers import QUERIES, RMOTIF, wait_until

WRITERS = [
    ["annotate", str(QUERIES), "--format", "tsv"],
    ["annotate", str(QUERIES), "--format", "tsv", "--no-store"],
    ["export", "rules", "--format", "tsv"],
    ["export", "calls", "--format", "tsv"],
    ["export", "model", "--format", "duckdb"],
    ["evaluate", "--format", "json"],
    ["report"],
]


def test_no_writer_replaces_a_source_or_a_database(trained, tmp_path, capsys):
    source, vocabulary = shutil.copy(QUERIES, tmp_path / "lab.faa"), tmp_path / "enzyme.dat"
    vocabulary.write_text("ID   2.1.3.3\nDE   Ornithine carbamoyltransferase.\n//\n")
    trained.annotate(source, vocabulary)
    (link := tmp_path / "link").symlink_to(source)
    for file in (source, link, vocabulary, trained.path, shutil.copy(trained.path, tmp_path / "other.duckdb")):
        before = file.read_bytes()
        for words in WRITERS:
            assert main([*words, "-o", str(file), "--db", str(trained.path)]) == 1
            assert "would replace" in capsys.readouterr().err
        assert file.read_bytes() == before


def test_an_exported_model_can_be_exported_again_until_it_holds_more(trained, tmp_path):
    model = rmotif.open(tmp_path / "model.duckdb")
    for _ in range(2):
        trained.export("model", model.path)
    model.sql("CREATE TABLE mine AS SELECT 1", write=True)
    with pytest.raises(rmotif.RmotifError, match="would replace a database"):
        trained.export("model", model.path)


def test_standard_inputs_file_is_not_replaced(trained, tmp_path):
    file = shutil.copy(QUERIES, tmp_path / "proteins.txt")
    with file.open() as stdin:
        done = subprocess.run(
            [*RMOTIF, "annotate", "-", "-o", file, "--db", trained.path], stdin=stdin, capture_output=True
        )
    assert (done.returncode, file.read_bytes()) == (1, QUERIES.read_bytes())


def test_two_writers_of_one_file_both_end_well(tmp_path):
    with open_output(tmp_path / "calls.tsv") as first:
        with open_output(tmp_path / "calls.tsv") as second:
            second.write(b"second")
        first.write(b"first")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"calls.tsv": "first"}


def test_a_killed_runs_leftover_goes_with_the_next_write(tmp_path):
    code = "import os, sys, pathlib; from rmotif.writers.destination import open_output\n"
    code += "with open_output(pathlib.Path(sys.argv[1])): os._exit(1)"
    subprocess.run([sys.executable, "-c", code, tmp_path / "calls.tsv"], check=False)
    assert len(list(tmp_path.glob(".*.partial"))) == 1
    with open_output(tmp_path / "calls.tsv"):
        pass
    assert [file.name for file in tmp_path.iterdir()] == ["calls.tsv"]


def test_sigterm_leaves_no_partial_file(trained, tmp_path):
    command = [*RMOTIF, "annotate", "-", "-o", tmp_path / "calls.tsv", "--db", trained.path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as job:
        job.stdin.write(QUERIES.read_bytes() + b"\n" * 300_000)
        job.stdin.flush()
        wait_until(lambda: list(tmp_path.glob(".*.partial")))
        job.terminate()
        assert job.wait(timeout=30) == 128 + signal.SIGTERM
    assert [file.name for file in tmp_path.iterdir()] == [trained.path.name]
