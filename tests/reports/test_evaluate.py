"""`rmotif evaluate` on the sample."""

import csv
import gzip
import io
import json
import shutil
import subprocess
import sys

import pytest

import rmotif
from rmotif.bundled import SAMPLE
from rmotif.cli.app import main

ANSWERS = SAMPLE / "query.answers.tsv"
LINEAGES = {"Fungi": "2759 (superkingdom), 4751 (kingdom)", "Bacteria": "2 (superkingdom), 1239 (phylum)"}


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text), delimiter="\t", quoting=csv.QUOTE_NONE))


@pytest.fixture(scope="module")
def database(trained_path, tmp_path_factory):
    database = rmotif.open(shutil.copy(trained_path, tmp_path_factory.mktemp("evaluate") / "loaded.duckdb"))
    database.load(SAMPLE / "query.faa", ANSWERS, batch="known")
    database.load(SAMPLE / "query.faa", batch="unknown")
    return database


def evaluate(database, capsys, *arguments, code=0):
    assert main(["evaluate", "--db", str(database.path), *arguments]) == code
    return capsys.readouterr()


def test_a_loaded_batch_is_annotated_and_scored_alike_in_every_format(database, capsys):
    told = ["--batch", "known", "--blanks", "non-enzyme"]
    overall = json.loads(evaluate(database, capsys, *told, "--format", "json").out)["overall"]
    calls = database.sql("SELECT protein_id, ec FROM annotations WHERE batch = 'known' AND status = 'called'")
    called = {tuple(row.values()) for row in calls.to_pylist()}
    given = {(row["Entry"], row["EC number"]) for row in rows_of(ANSWERS.read_text()) if row["EC number"]}
    assert overall["precision"] == len(called & given) / len(called)
    assert overall["recall"] == len(called & given) / len(given) > 0.8

    rows = rows_of(evaluate(database, capsys, *told, "--format", "tsv").out)
    assert (rows[0]["breakdown"], float(rows[0]["f1"])) == ("overall", overall["f1"])
    assert {row["breakdown"] for row in rows[1:]} == {"level", "class", "ec", "clade", "evidence", "confidence"}
    assert f"{overall['f1']:.4f}" in evaluate(database, capsys, *told).out

    untold = database.evaluate("known")
    assert (overall["proteins"], untold.overall.proteins, untold.overall.unscored) == (245, 145, 100)
    assert database.sql("SELECT f1, blanks FROM evaluation").to_pylist() == [
        {"f1": untold.overall.f1, "blanks": "unknown"}
    ]
    assert untold.rule in evaluate(database, capsys, "--batch", "known").out
    assert untold.rule in repr(untold)
    assert max(len(repr(untold)), len(untold._repr_html_())) < 3000


def test_several_batches_are_scored_each_as_it_would_be_alone(trained, tmp_path, capsys):
    (tmp_path / "few.tsv").write_text("".join(ANSWERS.read_text().splitlines(keepends=True)[:30]))
    for name, answers in (("all", [ANSWERS]), ("few", [tmp_path / "few.tsv"]), ("none", [])):
        trained.load(SAMPLE / "query.faa", *answers, batch=name)
    printed = evaluate(trained, capsys, "--batch", "*", "--format", "tsv")
    together = {row["batch"]: int(row["correct"]) for row in rows_of(printed.out) if row["breakdown"] == "overall"}
    assert together == {name: trained.evaluate(name).overall.correct for name in ("all", "few")}
    assert together["all"] > together["few"] > 0
    assert "of their own: none." in printed.err
    assert [(it.batch, it.with_ec, bool(it.called)) for it in trained.info().batches[1::2]] == [
        ("all", 145, True),
        ("none", 0, False),
    ]


def test_one_breakdown_is_given_in_full(database, capsys):
    printed = evaluate(database, capsys, "--batch", "known", "--by", "ec").out
    assert all(f"\n{row['EC number']} " in printed for row in rows_of(ANSWERS.read_text()) if row["EC number"])
    assert "By level" not in printed


def test_overall_figures_equal_the_corpus_scorers(database, corpus, tmp_path):
    scorer = corpus.parent / "tools" / "score.py"
    if not scorer.exists():
        pytest.skip("the corpus has no scorer beside it")
    scores = database.evaluate("known", blanks="non-enzyme").overall
    database.export("calls", tmp_path / "calls.tsv", batch="known")
    command = [sys.executable, scorer, tmp_path / "calls.tsv", "--answers", ANSWERS, "--json"]
    theirs = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["all"]
    assert {name: getattr(scores, name) for name in theirs} == pytest.approx(theirs)


def test_a_batch_without_ec_numbers_is_explained(database, capsys):
    told = evaluate(database, capsys, "--batch", "unknown", code=1).err
    assert "no EC numbers of its own" in told
    assert "--leave-out" in told


def test_overlap_with_the_reference_is_counted_by_sequence(trained, tmp_path):
    first = rows_of(gzip.decompress((SAMPLE / "reference.tsv.gz").read_bytes()).decode())[0]
    sequence, ec = first["Sequence"], first["EC number"]
    (tmp_path / "lab.tsv").write_text(f"id\tsequence\tec\nsame\t{sequence}\t{ec}\nother\t{sequence[5:]}\t{ec}\n")
    trained.load(tmp_path / "lab.tsv", batch="lab")
    result = trained.evaluate()
    assert result.overlap == 1
    assert "overlaps the reference: 1 of its 2" in result.notes[0]


def test_leaving_out_a_clade_equals_training_without_it_and_writes_nothing(tmp_path, capsys):
    header, *lines = gzip.decompress((SAMPLE / "reference.tsv.gz").read_bytes()).decode().splitlines()
    # The sample has no taxonomy, so its proteins are dealt to two clades.
    for name, taxon, part in (("Fungi", 4932, lines[:300:3]), ("Bacteria", 1423, lines[1:300:3])):
        rows = [f"{header}\tOrganism (ID)\tTaxonomic lineage (Ids)"] + [
            f"{row}\t{taxon}\t{LINEAGES[name]}" for row in part
        ]
        (tmp_path / f"{name}.tsv").write_text("\n".join(rows))
    whole, by_hand = rmotif.open(tmp_path / "whole.duckdb"), rmotif.open(tmp_path / "by_hand.duckdb")
    whole.train(tmp_path / "Fungi.tsv", tmp_path / "Bacteria.tsv")
    by_hand.train(tmp_path / "Bacteria.tsv")
    by_hand.load(tmp_path / "Fungi.tsv", batch="fungi")
    before = whole.path.read_bytes()

    result = whole.evaluate(leave_out="fungi")
    assert (result.leave_out, result.overall.proteins, result.overlap) == (4751, 100, 0)
    assert vars(result.overall) == pytest.approx(vars(by_hand.evaluate().overall))
    assert result.overall.correct > 0
    assert "This model" in result.notes[-1]
    assert whole.path.read_bytes() == before

    assert "nothing to leave out" in evaluate(whole, capsys, "--leave-out", "Viridiplantae", code=1).err
    assert "no enzyme to learn from" in evaluate(whole, capsys, "--leave-out", "1", code=1).err
