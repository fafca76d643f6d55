import shutil

import pytest

from rmotif import RmotifError
from rmotif.cli.app import main
from rmotif.running import genomes
from tests.running.helpers import HITS, QUERIES, batch_states, fasta, interrupted_after, records, rows, tsv_rows

STORED = "SELECT * EXCLUDE (batch) FROM {} WHERE batch = ? ORDER BY ALL"


@pytest.fixture
def mags(tmp_path):
    """Three genomes whose ids clash, and one with its own ids and InterPro hits beside it."""
    proteins = records(QUERIES)
    for number in range(3):
        part = proteins[30 * number :][:30]
        fasta(tmp_path / f"mags/bin.{number}.faa", [(f"gene{n}", sequence) for n, (_, sequence) in enumerate(part)])
    shutil.copy(QUERIES, tmp_path / "mags/whole.faa")
    shutil.copy(HITS, tmp_path / "mags/whole.faa.tsv")
    return tmp_path / "mags"


def outcomes(summary):
    return {genome.batch: genome.outcome for genome in summary.genomes}


@pytest.mark.parametrize("options", [{}, {"one_row_per_protein": True, "min_confidence": 0.9}])
def test_each_genome_gets_what_it_would_get_alone(trained, mags, tmp_path, options):
    outputs = [tmp_path / f"{number}.tsv" for number in range(4)]
    trained.annotate(mags, genomes=True, output=outputs[0], **options)
    trained.annotate(mags, genomes=True, output=outputs[1], store=False, chunk_size=40, threads=1, **options)
    assert trained.annotate(mags, genomes=True, output=outputs[2], **options).resumed == 335
    assert outputs[0].read_bytes() == outputs[1].read_bytes() == outputs[2].read_bytes()
    for name, files in (("bin.1", [mags / "bin.1.faa"]), ("whole", [QUERIES, HITS])):
        trained.annotate(*files, batch=f"{name} alone", output=outputs[3], **options)
        alone = [row | {"batch": name} for row in tsv_rows(outputs[3].read_text())]
        assert [row for row in tsv_rows(outputs[0].read_text()) if row["batch"] == name] == alone
        for view in ("proteins", "interpro_hits", "annotations", "candidates"):
            assert rows(trained, STORED.format(view), name) == rows(trained, STORED.format(view), f"{name} alone")


def test_a_rerun_does_only_what_is_new_or_changed(trained, mags, tmp_path):
    trained.annotate(mags / "bin.0.faa")
    assert outcomes(trained.annotate(mags, genomes=True)) == {"bin.0": "unchanged"} | dict.fromkeys(
        ["bin.1", "bin.2", "whole"], "new"
    )
    fasta(mags / "bin.1.faa", records(QUERIES)[200:210])
    fasta(mags / "bin.3.faa", records(QUERIES)[210:215])
    summary = trained.annotate(mags, genomes=True)
    assert [*outcomes(summary).values()] == ["unchanged", "changed", "unchanged", "new", "unchanged"]
    assert len(summary.calls().group_by(["batch", "protein_id"]).aggregate([])) == summary.proteins == 320

    moved = mags.rename(tmp_path / "moved")
    assert {*outcomes(trained.annotate(moved, genomes=True)).values()} == {"unchanged"}
    assert rows(trained, "SELECT sources FROM batches WHERE batch = 'bin.2'") == [([str(moved / "bin.2.faa")],)]
    assert {*outcomes(trained.annotate(moved, genomes=True, fragments=True)).values()} == {"renewed"}
    assert [(state, size) for _, state, size in batch_states(trained)] == [
        ("annotated", n) for n in (30, 10, 30, 5, 245)
    ]
    assert rows(trained, "SELECT batch, protein_id, ec FROM annotations GROUP BY ALL HAVING count(*) > 1") == []


def test_another_genome_of_the_same_name_takes_no_batchs_place(trained, mags, tmp_path):
    trained.annotate(mags, genomes=True)
    other = fasta(tmp_path / "other/bin.1.faa", records(QUERIES)[200:210])
    fasta(tmp_path / "other/reference.faa", records(QUERIES)[210:215])
    for outcome in ("new", "unchanged"):
        assert outcomes(trained.annotate(other.parent, genomes=True)) == {
            "other_bin.1": outcome,
            "other_reference": outcome,
        }
    assert ("bin.1", "annotated", 30) in batch_states(trained)


def test_what_a_user_added_to_a_batch_is_not_lost_unasked(trained, mags, tmp_path):
    trained.annotate(mags, genomes=True)
    trained.load(fasta(tmp_path / "extra.faa", records(QUERIES)[200:202]), batch="bin.0")
    assert trained.annotate(mags, genomes=True).genomes[0].proteins == 32
    fasta(mags / "bin.0.faa", records(QUERIES)[:5])
    assert "--replace" in trained.annotate(mags, genomes=True).failed[0].error
    assert trained.annotate(mags, genomes=True, replace=True).genomes[0].proteins == 5


def test_bad_genomes_do_not_stop_the_rest(trained, mags, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(genomes, "MOST_PROTEINS", 100)
    (mags / "empty.faa").touch()
    fasta(mags / "bin.1.faa", [("same", sequence) for _, sequence in records(QUERIES)[:2]])
    fasta(mags / "assembly.fna", [("contig", "ATGGCGTACGTTAGC" * 40)])
    words = [
        "annotate",
        "--genomes",
        mags,
        tmp_path / "missing.faa",
        "-o",
        tmp_path / "calls.tsv",
        "--db",
        trained.path,
    ]
    assert main([*map(str, words)]) == 1
    messages = capsys.readouterr().err
    for part in ("bin.1.faa, line 3", "is empty", "nucleotide", "no genome", "No such file", "5 of 7 genomes failed"):
        assert part in " ".join(messages.split())
    assert batch_states(trained) == [("bin.0", "annotated", 30), ("bin.2", "annotated", 30)]
    assert {row["batch"] for row in tsv_rows((tmp_path / "calls.tsv").read_text())} == {"bin.0", "bin.2"}


def test_an_interrupted_run_keeps_its_finished_genomes(trained, mags):
    with pytest.raises(KeyboardInterrupt):
        interrupted_after(2, trained).annotate(mags, genomes=True, chunk_size=30)
    assert [*outcomes(trained.annotate(mags, genomes=True)).values()] == ["unchanged", "unchanged", "new", "new"]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"batch": "one"}, "no --batch"), ({"output": "all.gff3"}, "one table"), ({"output": "whole.faa.tsv"}, "replace")],
)
def test_what_cannot_work_is_refused_at_once(trained, mags, monkeypatch, options, message):
    monkeypatch.chdir(mags)
    with pytest.raises(RmotifError, match=message):
        trained.annotate(".", genomes=True, **options)
    assert batch_states(trained) == []
