import shutil

import numpy as np
import pyarrow as pa
import pytest
from sklearn.exceptions import ConvergenceWarning

import rmotif
from rmotif.bundled import SAMPLE
from rmotif.calling.classifier import Classifier
from rmotif.errors import RmotifError
from rmotif.progress import Progress
from rmotif.rules.settings import RuleSettings
from rmotif.training import fitting, trainer
from rmotif.training.holdout import entry_weights, folds_of
from rmotif.training.reference import read_reference
from rmotif.training.settings import TrainingSettings
from tests import sample


def few(tmp_path, step=25, **changes):
    rows = [row | changes for row in sample.reference().values()][::step]
    return sample.write_reference(tmp_path / f"every-{step}.tsv", rows)


def test_the_same_reference_gives_the_same_model_on_any_number_of_threads(trained):
    [before] = trained.sql("SELECT model_id FROM models")["model_id"].to_pylist()
    assert trained.train(threads=3).model_id == before
    assert trained.sql("FROM models").num_rows == 1


def test_training_again_replaces_the_model_and_says_when_it_is_not_calibrated(trained, tmp_path):
    summary = trained.train(few(tmp_path, 100))
    assert not summary.calibrated
    assert trained.sql("SELECT model_id FROM models WHERE is_current")["model_id"].to_pylist() == [summary.model_id]
    assert trained.sql("FROM family_members").num_rows <= 19


def test_ctrl_c_in_training_leaves_the_reference_and_the_model(trained, tmp_path, monkeypatch):
    def state():
        return [trained.sql(f"FROM {name} ORDER BY ALL") for name in ("proteins", "motifs", "models", "rules")]

    def interrupt(*_):
        raise KeyboardInterrupt

    before = state()
    monkeypatch.setattr("rmotif.training.transaction.store_transactions", interrupt)
    with pytest.raises(KeyboardInterrupt):
        trained.train(few(tmp_path))
    assert state() == before
    assert trained.annotate(SAMPLE / "query.faa").statuses.called > 100


def test_unreviewed_entries_are_learned_from_only_on_request(empty, tmp_path):
    unreviewed = few(tmp_path, Reviewed="unreviewed")
    with pytest.raises(RmotifError, match="--include-unreviewed"):
        empty.train(unreviewed)
    assert empty.train(unreviewed, include_unreviewed=True).proteins == 74


def test_a_reference_needs_neither_interpro_entries_nor_sites(empty, tmp_path):
    summary = empty.train(few(tmp_path, 6, **{"InterPro": "", "Active site": ""}))
    assert summary.reactive_motifs == empty.sql("FROM rules WHERE kind != 'motif'").num_rows == 0
    assert empty.annotate(SAMPLE / "query.faa", SAMPLE / "query.interproscan.tsv").statuses.called > 100


def test_a_reference_without_ecs_is_refused(empty):
    with pytest.raises(RmotifError, match="has an EC number"):
        empty.train(SAMPLE / "query.faa", non_enzymes=True)


def test_a_lost_or_damaged_cache_changes_no_call(trained, tmp_path, monkeypatch):
    expected = trained.annotate(SAMPLE / "query.faa").calls()
    monkeypatch.setenv("RMOTIF_CACHE", str(tmp_path / "cache"))
    assert trained.annotate(SAMPLE / "query.faa").calls() == expected
    [profile] = (tmp_path / "cache").glob("*/columns.profile.npy")
    profile.unlink()
    profile.write_bytes(b"cut short")
    assert trained.annotate(SAMPLE / "query.faa").calls() == expected
    assert profile.stat().st_size > 10**6
    shutil.rmtree(tmp_path / "cache")
    (tmp_path / "cache").write_text("a file, so no folder can be made")
    assert trained.annotate(SAMPLE / "query.faa").calls() == expected


def test_stored_arrays_predict_as_scikit_learn_does():
    random = np.random.default_rng(0)
    rows = random.normal(size=(3000, 4)).astype(np.float32)
    right = rows[:, 0] * rows[:, 1] + rows[:, 2] + random.normal(size=3000) > 0
    trees = fitting.fit_trees(rows, right, np.ones(3000), [0, 0, 1, 0])
    baseline, *arrays = fitting.tree_arrays(trees)
    fresh = random.normal(size=(500, 4)).astype(np.float32)

    def predicted(*arrays):
        classifier = Classifier.from_table(Classifier(tuple("dcba"), *arrays).table())
        return classifier.probabilities(dict(zip("dcba", fresh.T, strict=True)))

    assert predicted(baseline, np.zeros(4), *arrays) == pytest.approx(trees.predict_proba(fresh)[:, 1])
    mean, spread, bounds = np.arange(4), np.arange(1, 5), np.array([[-1] * 4, [2] * 4])
    with pytest.warns(ConvergenceWarning):
        network = fitting.fit_network((rows - mean) / spread, right, np.ones(3000), 0)
    intercept, *arrays = fitting.network_arrays([network], mean, spread)
    expected = network.predict_proba((fresh.clip(*bounds) - mean) / spread)[:, 1]
    assert predicted(intercept, np.zeros(4), *np.empty((3, 0)), *arrays, bounds) == pytest.approx(expected, abs=1e-5)


def test_folds_hide_whole_clades_and_identical_sequences_together():
    random = np.random.default_rng(0)
    clade, hashes = random.integers(10, 19, 4000), random.integers(0, 2**62, 3900)[random.integers(0, 3900, 4000)]
    lineages = [[131567, 2, 3, taxon, 100 * taxon] for taxon in clade.tolist()]
    ecs = [[f"1.1.1.{number}"] for number in random.integers(1, 400, 4000)]
    folds = folds_of(pa.table({"sequence_hash": hashes, "lineage": lineages, "ecs": ecs}))
    for fold in folds:
        assert fold.hidden[fold.queries].all()
        assert set(hashes[fold.hidden]).isdisjoint(hashes[~fold.hidden])
        assert set(clade[fold.queries[fold.group > 0]]).isdisjoint(clade[~fold.hidden])
        assert {ecs[i][0] for i in fold.queries[fold.group < 0]}.isdisjoint(
            ecs[i][0] for i in np.flatnonzero(~fold.hidden)
        )
        assert {-1, 0} < set(fold.group)
    assert {organism for fold in folds for organism in fold.group if organism > 0} == set(100 * clade)


def test_weighted_examples_with_entries_are_enzymes_as_often_as_all_examples():
    enzyme = np.arange(1000) < 300
    has_entries = np.where(enzyme, np.arange(1000) % 10 < 9, np.arange(1000) % 10 < 2)
    queries = pa.table(
        {"interpro": [["IPR1"] * int(n) for n in has_entries], "ecs": [["1.1.1.1"] * int(n) for n in enzyme]}
    )
    assert np.average(enzyme, weights=entry_weights(queries, np.zeros(1000))) == pytest.approx(0.3)


def test_learning_in_memory_leaves_the_database_alone(trained_path):
    from rmotif.store.connection import connect

    with connect(trained_path) as connection:
        proteins = read_reference(connection, TrainingSettings()).take(np.arange(0, 1800, 30))
        model = trainer.trainer(connection, TrainingSettings(), 1, Progress()).train(proteins).model
    assert len(model.motifs.family_members) <= 60
    assert rmotif.open(trained_path).sql("FROM models WHERE model_id = ?", [model.model_id]).num_rows == 0


def test_rule_settings_reach_the_miner(empty, tmp_path):
    empty.train(few(tmp_path, 6), rules=RuleSettings(min_n=5, motif_items=False))
    assert empty.sql("SELECT min(n) AS n, list(DISTINCT kind) AS kinds FROM rules").to_pylist() == [
        {"n": 5, "kinds": ["interpro"]}
    ]
