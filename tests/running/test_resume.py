import resource
import signal
import subprocess

import pytest

from rmotif import RmotifError
from rmotif.errors import InputError
from tests.running.helpers import (
    HITS,
    QUERIES,
    RMOTIF,
    batch_states,
    fasta,
    interrupted_after,
    records,
    rows,
    wait_until,
)

STORED = "SELECT * EXCLUDE (batch) FROM {} WHERE batch = ? ORDER BY ALL"


def heed_ctrl_c():
    """A job that a script starts in the background inherits an ignored SIGINT."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def assert_hidden(database):
    assert [state for _, state, _ in batch_states(database)] == ["unfinished"]
    assert rows(database, "FROM annotations") == rows(database, "FROM proteins WHERE batch != 'reference'") == []


def assert_as_if_undisturbed(database, batch, *files):
    database.annotate(*files, batch="undisturbed")
    for view in ("proteins", "interpro_hits", "annotations", "candidates", "motif_hits"):
        assert rows(database, STORED.format(view), batch) == rows(database, STORED.format(view), "undisturbed")


def assert_resumes(database, many, calls_of_many, output):
    assert_hidden(database)
    summary = database.annotate(many, output=output, chunk_size=100)
    assert 0 < summary.resumed < summary.proteins == 3000
    assert output.read_bytes() == calls_of_many
    assert batch_states(database) == [("many", "annotated", 3000)]
    assert_as_if_undisturbed(database, "many", many)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_process_resumes(trained, many, calls_of_many, tmp_path, ending):
    command = [*RMOTIF, "annotate", many, "--db", trained.path, "--chunk-size", "100"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, preexec_fn=heed_ctrl_c
    ) as job:
        next(line for line in job.stdout if line.startswith("p500\t"))
        job.send_signal(ending)
        _, messages = job.communicate(timeout=60)
    assert job.returncode == (130 if ending == signal.SIGINT else -ending), messages
    assert "Traceback" not in messages
    assert ending == signal.SIGKILL or "the same command goes on" in messages
    assert_resumes(trained, many, calls_of_many, tmp_path / "calls.tsv")


def test_a_full_disk_resumes(trained, many, calls_of_many, tmp_path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (700_000, 700_000))

    output = tmp_path / "calls.tsv"
    command = [*RMOTIF, "annotate", many, "--db", trained.path, "--chunk-size", "100", "-o", output]
    job = subprocess.run(command, preexec_fn=limit_files, capture_output=True, text=True, timeout=60)
    assert job.returncode == 1
    assert "Cannot write" in job.stderr
    assert "Traceback" not in job.stderr
    assert not output.exists()
    assert_resumes(trained, many, calls_of_many, output)


def test_ctrl_c_ends_a_run_that_waits_for_its_input(trained, many, tmp_path):
    command = [*RMOTIF, "annotate", "-", "--db", trained.path, "--chunk-size", "100"]
    output = tmp_path / "calls.tsv"
    with (
        output.open("wb") as file,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=file, preexec_fn=heed_ctrl_c) as job,
    ):
        job.stdin.write(many.read_bytes() + b"\n" * 300_000)
        job.stdin.flush()
        wait_until(lambda: b"p2000\t" in output.read_bytes())
        job.send_signal(signal.SIGINT)
        assert job.wait(timeout=30) == 130
    assert_hidden(trained)


def test_a_malformed_record_keeps_the_chunks_before_it(trained, many, calls_of_many, tmp_path):
    proteins, output = records(many), tmp_path / "calls.tsv"
    file = fasta(tmp_path / "many.faa", [*proteins[:2950], ("p7", proteins[0][1]), *proteins[2950:]])
    with pytest.raises(InputError, match=r"line 5901.*2,900 proteins are kept.*same command"):
        trained.annotate(file, output=output, chunk_size=100)
    assert not output.exists()
    assert_resumes(trained, fasta(file, proteins), calls_of_many, output)


@pytest.mark.parametrize(
    ("change", "kept"),
    [
        (lambda proteins: [*proteins[:70], (proteins[70][0], proteins[0][1]), *proteins[71:]], 50),
        (lambda proteins: proteins[1:], 0),
        (lambda proteins: proteins[:100], 100),
        (lambda proteins: proteins[:120], 100),
    ],
    ids=["a sequence edited", "the first removed", "cut between chunks", "cut in a chunk"],
)
def test_changed_input_is_never_mixed_in(trained, tmp_path, change, kept):
    file = fasta(tmp_path / "input.faa", records(QUERIES))
    with pytest.raises(KeyboardInterrupt):
        interrupted_after(200, trained).annotate(file, chunk_size=50)
    fasta(file, change(records(QUERIES)))
    assert trained.annotate(file, chunk_size=50).resumed == kept
    assert_as_if_undisturbed(trained, "input", file)


def test_a_dropped_chunk_leaves_nothing_in_the_ones_before_it(trained, tmp_path):
    proteins = records(QUERIES)
    repeat = (f"{proteins[0][0]} described late", proteins[0][1])
    file = fasta(tmp_path / "input.faa", [*proteins[:120], repeat, *proteins[120:]])
    with pytest.raises(KeyboardInterrupt):
        interrupted_after(140, trained).annotate(file, chunk_size=50)
    with pytest.raises(RmotifError, match="Run again"):
        trained.annotate(fasta(file, proteins), chunk_size=50)
    trained.annotate(file, chunk_size=50)
    assert_as_if_undisturbed(trained, "input", file)


@pytest.mark.parametrize(
    ("files", "options", "kept"), [([HITS], {}, 100), ([], {}, 0), ([HITS], {"taxon": "Fungi"}, 0)]
)
def test_hits_and_taxon_are_part_of_the_input(trained, files, options, kept):
    with pytest.raises(KeyboardInterrupt):
        interrupted_after(100, trained).annotate(QUERIES, HITS, chunk_size=50)
    assert trained.annotate(QUERIES, *files, chunk_size=50, **options).resumed == kept
    assert batch_states(trained) == [("query", "annotated", 245)]


def test_two_interrupted_files_of_one_name_each_resume(trained, tmp_path):
    proteins = records(QUERIES)
    files = [fasta(tmp_path / "a/proteins.faa", proteins[:120]), fasta(tmp_path / "b/proteins.faa", proteins[120:])]
    for file in files:
        with pytest.raises(KeyboardInterrupt):
            interrupted_after(50, trained).annotate(file, chunk_size=50)
    summaries = [trained.annotate(file, chunk_size=50) for file in files]
    assert [(summary.batch, summary.resumed) for summary in summaries] == [("proteins", 50), ("proteins-2", 50)]


def test_a_loaded_batch_resumes_with_any_chunk_size(trained, many, calls_of_many, tmp_path):
    trained.load(many, batch="many")
    with pytest.raises(KeyboardInterrupt):
        interrupted_after(700, trained).annotate(batch="many", chunk_size=350)
    assert (batch_states(trained), rows(trained, "FROM annotations")) == ([("many", "interrupted", 3000)], [])
    assert trained.annotate(batch="many", output=tmp_path / "calls.tsv", chunk_size=500).resumed == 700
    assert (tmp_path / "calls.tsv").read_bytes() == calls_of_many
