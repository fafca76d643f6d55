import numpy as np
import pytest

import rmotif
from rmotif.bundled import SAMPLE
from rmotif.errors import RmotifError
from rmotif.store.connection import connect
from rmotif.studies import motifs, paper_2012
from rmotif.studies.motif_trials import ec_of, quality
from rmotif.training.reference import is_enzyme, read_reference
from rmotif.training.settings import TrainingSettings
from tests.rules.examples import write_uniprot_table


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    database = rmotif.open(tmp_path_factory.mktemp("motif_study") / "sample.duckdb")
    database.load(SAMPLE / "reference.tsv.gz", batch="reference")
    return database


@pytest.fixture(scope="module")
def run(sample):
    """The study on a fifth of the sample's EC numbers, and the proteins that each fold's blocks came from."""
    built_from = []

    def recording(enzymes, threads, build=motifs.site_blocks):
        built_from.append(set(enzymes["protein_id"].to_pylist()))
        return build(enzymes, threads)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(paper_2012, "ECS", 10)
        patch.setattr(motifs, "site_blocks", recording)
        return sample.study("motifs", folds=2), built_from


def test_all_nine_rows_stand_beside_the_papers(run):
    study, _ = run
    coverage, classified = study.table("Table 1a").rows, study.table("Table 1b").rows
    assert [row[0] for row in coverage] == [row[0] for row in classified] == list(paper_2012.TABLE_1)
    assert [cell.paper for cell in classified[-1][1:]] == [0.766, 0.751, 0.746, 0.646, 0.646, 0.635]
    assert any("not comparable" in note for note in study.notes)


def test_completion_only_ever_adds_matches(run):
    matched = {row[0]: np.array([cell.ours for cell in row[1:]]) for row in run[0].table("Table 1a").rows}
    baseline = matched.pop(paper_2012.BASELINE)
    del matched[paper_2012.BINARY]  # Its blocks are not aligned, so they are other blocks.
    assert all((shares >= baseline).all() for shares in matched.values())
    assert (matched["BLOSUM62"] > baseline).all()
    assert baseline[0] > 5 * baseline[2]


def test_motifs_are_learned_inside_each_training_fold(run):
    study, (first, second) = run
    assert not first & second
    assert len(first | second) == study.table("Data set").rows[0][0].ours


def test_the_products_model_does_well_on_the_easy_sample(run):
    name, precision, recall, _, _, non_enzymes_called = run[0].table("Other classifiers").rows[-1]
    assert name == "rmotif's model"
    assert precision.ours > 0.9 and recall.ours > 0.8 and non_enzymes_called.ours < 0.05


def test_the_subset_is_seeded_and_keeps_to_the_papers_size(sample, monkeypatch):
    monkeypatch.setattr(paper_2012, "ECS", 20)
    monkeypatch.setattr(paper_2012, "ENZYMES", 300)
    with connect(sample.path) as connection:
        reference = read_reference(connection, TrainingSettings())
    first, again, other = (motifs.subset(reference, seed) for seed in (0, 0, 1))
    assert first == again != other
    assert is_enzyme(first).sum() == 300 and len(set(ec_of(first)) - {""}) == 20


def test_quality_is_weighted_by_each_ec_numbers_enzymes():
    given, predicted = np.array(["a", "a", "a", "b", ""], object), np.array(["a", "b", "", "b", "a"], object)
    # a: precision 1, recall 1/3, F 1/2. b: precision 1/2, recall 1, F 2/3. The non-enzyme plays no part.
    assert quality(given, predicted) == pytest.approx((3.5 / 4, 2 / 4, (1.5 + 2 / 3) / 4))


def test_a_reference_without_sites_says_what_is_missing(empty, tmp_path):
    empty.load(write_uniprot_table(tmp_path / "bare.tsv", [([], "1.1.1.1", 4751)] * 12), batch="reference")
    with pytest.raises(RmotifError, match="active or binding sites"):
        empty.study("motifs")
