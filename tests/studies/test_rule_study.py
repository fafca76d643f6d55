import json

import pyarrow as pa
import pytest
from scipy.stats import binomtest

import rmotif
from rmotif.cli.app import main
from rmotif.errors import RmotifError
from rmotif.store.connection import connect
from rmotif.studies.held_out import folds_of
from rmotif.studies.results import Figure, finding
from rmotif.studies.rule_data import rule_data
from tests.rules.examples import A, B, C, D, E, write_uniprot_table

BACILLALES, FUNGI = 2, 3  # Columns of the tables.


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    """In fungi, A alone means 1.1.1.1, and A with C means 2.7.1.1. In Bacillales, A means 3.1.1.1."""
    folder = tmp_path_factory.mktemp("study")
    reference = [([A], "1.1.1.1", 4751)] * 80 + [([A, C], "2.7.1.1", 4751)] * 20 + [([A], "3.1.1.1", 1385)] * 100
    reference += [([A, B], "", 4751)] * 2 + [([D], "", 4751)] * 6 + [([A], "", 4751)]
    tested = [([A], "1.1.1.1", 4751)] * 30 + [([A], "3.1.1.1", 4751)] * 10 + [([A, B, C], "2.7.1.1", 4751)] * 20
    tested += [([E], "1.1.1.1", 4751)] * 20 + [([A], "", 4751)] * 5 + [([D], "", 4751)] * 15
    tested += [([A], "3.1.1.1", 1385)] * 19
    path = write_uniprot_table(folder / "reference.tsv", reference)
    path.write_text(path.read_text().replace("T208\t", "Q96WL3\t"))
    database = rmotif.open(folder / "study.duckdb")
    database.load(path, batch="reference")
    database.load(write_uniprot_table(folder / "tested.tsv", tested), batch="tested")
    with connect(database.path, write=True) as connection:
        connection.execute("INSERT INTO interpro_go VALUES (?, 'GO:1'), (?, 'GO:2')", [E, A])
        connection.execute("INSERT INTO ec_go (ec, go_id) VALUES ('1.1.1.1', 'GO:1'), ('1.-.-.-', 'GO:2')")
    return database


@pytest.fixture(scope="module")
def study(database):
    return database.study("rules", batch="tested")


def ours(study, title, column):
    return [row[column].ours for row in study.table(title).rows]


def test_sizes_and_rule_counts_stand_beside_the_papers(study):
    assert ours(study, "Table 1", FUNGI) == [100, 2, 80, 4]
    assert ours(study, "Table 3", FUNGI) == [3, 2, pytest.approx(1 / 3)]
    assert str(study.table("Table 1").rows[0][FUNGI]) == "100 (3,666)"


def test_precision_its_wilson_bound_and_coverage(study):
    wilson = binomtest(50, 60).proportion_ci(method="wilson").low
    assert ours(study, "Table 4", FUNGI) == pytest.approx([50 / 60, wilson, 60 / 80, 50 / 80], abs=1e-4)


def test_single_and_multiple_domain_rules_share_out_the_coverage(study):
    assert ours(study, "Table 7", FUNGI)[::2] == [30 / 40, 40 / 80]
    assert ours(study, "Table 8", FUNGI)[::2] == [1, 20 / 80]


def test_another_clades_rules_and_the_cross_references(study):
    (row,) = [row for row in study.table("Table 5").rows if row[0] == "Fungi: precision"]
    assert (row[BACILLALES].ours, row[BACILLALES].paper) == (10 / 60, 0.69)
    assert ours(study, "Table 6", FUNGI)[::2] == [1, 20 / 80]


def test_a_clade_with_too_little_data_gets_a_stated_gap(study):
    assert ours(study, "Table 4", BACILLALES) == ours(study, "Table 4", 1) == [None] * 4
    assert "Bacillales: too little data, with 100 enzymes to learn from and 19 to test." in study.notes


def test_fungal_candidates_have_their_lift(study):
    assert [cell.ours for cell in study.table("Table 9a").rows[0]] == [9, 3, 3 / 9]
    assert list(map(str, study.table("Table 9b").rows[0])) == ["Q96WL3", A, "1.1.1.1", "1.0"]
    assert study.table("Table 9c").rows[0][:4] == ["Q96WL3", "2.5.1.18, lift 523.7", "none", "1.1.1.1, lift 1.0"]


def test_non_enzymes_show_what_the_paper_preset_costs(study):
    assert ours(study, "The defaults", FUNGI)[:3] == [50 / 60, 60 / 80, 5 / 20]


def test_held_out_proteins_and_the_papers_candidates_are_not_learned_from(database):
    with connect(database.path) as connection:
        first, again, other = (rule_data(connection, None, seed) for seed in (0, 0, 1))
    training, test = (set(table["protein_id"].to_pylist()) for table in (first.training, first.test))
    assert not training & test and "Q96WL3" not in training and len(training | test) == 208
    assert first.test == again.test != other.test


def test_identical_sequences_share_a_fold():
    folds = folds_of(pa.table({"sequence_hash": [*range(50), *range(50)]}), 5, seed=3).tolist()
    assert folds[:50] == folds[50:] and set(folds) == set(range(5))


@pytest.mark.parametrize(
    ("pairs", "verdict"),
    [
        ([(2, 1), (None, 1)], "holds"),
        ([(2, 1), (1, 2)], "holds in part"),
        ([(1, 2)], "does not hold"),
        ([], "too little data"),
    ],
)
def test_a_finding_is_judged_on_what_could_be_measured(pairs, verdict):
    assert finding("claim", pairs, lambda left, right: left > right, "pairs")[1] == verdict


def test_a_gap_is_never_a_number():
    assert (str(Figure(None, 0.5)), str(Figure(0.0))) == ("- (50%)", "0%")


@pytest.mark.parametrize(
    ("batch", "message"), [("trembl", "The batches are: reference, tested"), ("reference", "held-out")]
)
def test_a_batch_that_cannot_be_tested_on_is_refused(database, batch, message):
    with pytest.raises(RmotifError, match=message):
        database.study("rules", batch=batch)


def test_a_reference_without_entries_says_what_to_load(empty, tmp_path, capsys):
    empty.load(write_uniprot_table(tmp_path / "bare.tsv", [([], "1.1.1.1", 4751)]), batch="reference")
    assert main(["study", "rules", "--db", str(empty.path)]) == 1
    assert "no protein with both an EC number and an InterPro entry" in capsys.readouterr().err


def test_the_command_prints_markdown_and_json(database, study, monkeypatch, capsys):
    monkeypatch.setattr(rmotif.Database, "study", lambda *_, **__: study)
    assert main(["study", "rules", "--format", "markdown"]) == 0
    assert "| Coverage | - (43%) | - (38%) | 75% (60%) |" in capsys.readouterr().out
    assert main(["study", "rules", "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)["tables"][2]["rows"][2][FUNGI]["ours"] == 0.75
