import resource
import subprocess

import pytest

import rmotif
from rmotif import RmotifError
from rmotif.cli.app import main
from rmotif.store import engine
from rmotif.store.connection import connect
from rmotif.training import reference, trainer
from rmotif.training.settings import TrainingSettings
from tests import sample
from tests.running.helpers import QUERIES, RMOTIF, fasta, records


class Reached(Exception):
    pass


@pytest.fixture
def few(tmp_path):
    return sample.write_reference(tmp_path / "few.tsv", list(sample.reference().values())[:20])


@pytest.fixture
def no_learning(monkeypatch):
    """Training ends where it would start to learn, with the limits that a scratch database has there."""

    def stop(self, proteins):
        settings = "SELECT current_setting('memory_limit'), current_setting('temp_directory')"
        raise Reached(*engine.scratch().execute(settings).fetchone())

    monkeypatch.setattr(trainer.Trainer, "train", stop)


@pytest.mark.parametrize("answer", ["1.1.1.1", ""])
def test_fasta_without_ecs_waits_for_a_table_that_names_its_proteins(empty, few, tmp_path, no_learning, answer):
    proteins = records(QUERIES)
    empty.load(
        few, fasta(tmp_path / "lab.faa", proteins[:3]), fasta(tmp_path / "more.faa", proteins[3:5]), batch="reference"
    )
    for file, place in (("lab", 0), ("more", 3)):
        with pytest.raises(RmotifError, match=rf"any protein of \S*{file}.faa.*--non-enzymes"):
            empty.train()
        (table := tmp_path / f"{file}.tsv").write_text(f"id\tEC\n{proteins[place][0]}\t{answer}\n")
        empty.load(table, batch="reference")
    with pytest.raises(Reached):
        empty.train()


def test_non_enzymes_are_declared_once_and_a_changed_reference_is_noticed(empty, few, tmp_path, capsys):
    def is_said_to_be_behind():
        assert main(["annotate", str(others), "--no-store", "--db", str(empty.path)]) == 0
        return "model is older than the reference" in capsys.readouterr().err

    others = fasta(tmp_path / "others.faa", records(QUERIES)[:3])
    assert main(["train", str(few), str(others), "--non-enzymes", "--db", str(empty.path)]) == 0
    assert not is_said_to_be_behind()
    empty.load(
        sample.write_reference(tmp_path / "new.tsv", list(sample.reference().values())[20:22]), batch="reference"
    )
    assert is_said_to_be_behind()
    assert empty.train().proteins == 25
    assert not is_said_to_be_behind()


def test_a_reference_read_in_ranges_is_the_reference_read_whole(trained_path, monkeypatch):
    with connect(trained_path) as connection:
        whole = reference.read_reference(connection, TrainingSettings())
        monkeypatch.setattr(reference, "_READ_AT_ONCE", 500)
        assert reference.read_reference(connection, TrainingSettings()) == whole
    assert whole["protein_id"].to_pylist() == list(sample.reference())


def test_training_keeps_to_its_memory(empty, few, no_learning, monkeypatch):
    with pytest.raises(Reached) as reached:
        empty.train(few, memory="1GB")
    limit, spilled = reached.value.args
    assert limit.endswith("MiB") and float(limit.split()[0]) < 500
    assert spilled.startswith(str(empty.path))
    monkeypatch.setenv("SLURM_MEM_PER_NODE", "300")
    with pytest.raises(RmotifError, match="Too little memory: 315 MB"):
        rmotif.open(empty.path).train(few)


def test_a_limit_on_address_space_is_named(trained_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (600_000_000, 600_000_000))

    command = [*RMOTIF, "annotate", QUERIES, "--no-store", "--db", trained_path]
    done = subprocess.run(command, preexec_fn=limit, capture_output=True, text=True, timeout=60)
    assert (done.returncode, "ulimit -v" in done.stderr, "Traceback" in done.stderr) == (1, True, False), done.stderr
