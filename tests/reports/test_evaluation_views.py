"""The evaluation views on given rows, against scikit-learn, SciPy and plain counting."""

import random

import pyarrow as pa
import pytest
from scipy.stats import binomtest
from sklearn.metrics import f1_score, precision_score, recall_score
from sklearn.preprocessing import MultiLabelBinarizer

from rmotif.reports import evaluation
from rmotif.store.connection import connect
from rmotif.writers.additions import Call, CalledProtein, Reconciler

ECS = ["1.1.1.1", "1.1.1.10", "1.1.1.100", "1.1.10.1", "1.1.1.-", "1.14.-.-", "2.7.1.1", "2.7.1.-", "3.5.1.n3"]


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    path = tmp_path_factory.mktemp("views") / "views.duckdb"
    with connect(path, write=True) as connection:
        connection.execute("INSERT INTO taxa (taxon_id, name, rank, lineage) VALUES (7, 'Alpha', 'phylum', [7])")
        connection.execute("INSERT INTO taxa (taxon_id, lineage) VALUES (70, [7, 70]), (71, [7, 71])")
    return path


def judge(database, proteins, reviewed=True, blanks=None):
    """`proteins` are pairs of given EC numbers and {called EC number: confidence}."""
    rows = {"proteins": [], "protein_ecs": [], "annotations": []}
    for ordinal, (given, called) in enumerate(proteins):
        key = {"batch": "b", "protein_id": f"p{ordinal}", "ordinal": ordinal}
        details = {
            "sequence": "M",
            "fragment": False,
            "reviewed": reviewed(ordinal) if callable(reviewed) else reviewed,
            "taxon_id": (70, 71, 9)[ordinal % 3],
        }
        rows["proteins"].append(key | details)
        rows["protein_ecs"] += [key | {"ec": ec} for ec in given]
        details = {"evidence": ("motifs", "both")[ordinal % 2], "ec_name": "", "nearest_id": "", "identity": 0}
        for ec, confidence in called.items() or [(None, None)]:
            rows["annotations"].append(key | details | {"ec": ec, "confidence": confidence})
    with connect(database) as connection:
        for name, content in rows.items():
            connection.register(name, pa.Table.from_pylist(content))
        evaluation.focus(connection, ["b"], blanks)
        verdicts = connection.execute("SELECT ordinal, ec, verdict FROM work_list").fetchall()
        (result,) = evaluation.score(connection, ["b"], blanks)
        return result, {(ordinal, ec): verdict for ordinal, ec, verdict in verdicts}


@pytest.fixture(scope="module", params=[1, 2])
def judged(database, request):
    draw = random.Random(request.param)
    proteins = []
    for _ in range(400):
        given = draw.sample(ECS, draw.choice([0, 1, 1, 1, 2]))
        called = {ec: round(draw.uniform(0.2, 0.85), 2) for ec in draw.sample(ECS, draw.choice([0, 0, 1]))}
        proteins.append((given, called | {ec: round(draw.uniform(0.5, 1), 2) for ec in given if draw.random() < 0.8}))
    return proteins, *judge(database, proteins)


def at_level(proteins, level):
    def cut(ecs):
        return {tuple(ec.split(".")[:level]) for ec in ecs if ec.split(".")[level - 1] != "-"}

    return [(cut(given), cut(called)) for given, called in proteins if cut(given) or not given]


def assert_scores(scores, pairs):
    binarizer = MultiLabelBinarizer().fit([given | called for given, called in pairs])
    truth, calls = (binarizer.transform(column) for column in zip(*pairs, strict=True))
    assert scores.precision == pytest.approx(precision_score(truth, calls, average="micro"))
    assert scores.recall == pytest.approx(recall_score(truth, calls, average="micro"))
    for field, average in (("f1", "micro"), ("macro_f1", "macro"), ("weighted_f1", "weighted")):
        assert getattr(scores, field) == pytest.approx(f1_score(truth, calls, average=average))
    wilson = binomtest(int((truth & calls).sum()), int(calls.sum())).proportion_ci(method="wilson")
    assert scores.precision_lower == pytest.approx(wilson.low, abs=1e-5)
    enzymes = [called for given, called in pairs if given]
    assert (scores.enzymes, scores.coverage) == (len(enzymes), sum(map(bool, enzymes)) / len(enzymes))


def test_overall_and_level_scores(judged):
    proteins, result, _ = judged
    assert_scores(result.overall, at_level(proteins, 4))
    assert [row.subset for row in result.by("level")] == ["1", "2", "3", "4"]
    for row in result.by("level"):
        assert_scores(row, at_level(proteins, int(row.subset)))


def test_scores_that_rest_on_confidence(judged):
    proteins, result, _ = judged
    scored = [(given, called) for given, called in proteins if not given or any("-" not in ec for ec in given)]
    calls = [(called[ec], ec in given) for given, called in scored for ec in called if "-" not in ec]
    expected = sum("-" not in ec for given, _ in scored for ec in given)
    cuts = [[right for confidence, right in calls if confidence >= cut] for cut, _ in calls]
    for precision, recall in ((0.9, result.overall.recall_at_p90), (0.99, result.overall.recall_at_p99)):
        assert recall == max(sum(kept) for kept in cuts if sum(kept) >= precision * len(kept)) / expected
    gaps = [sum(c - right for c, right in calls if min(int(c * 10), 9) == band) for band in range(10)]
    assert result.overall.calibration_error == pytest.approx(sum(map(abs, gaps)) / len(calls))
    others = [bool(called) for given, called in scored if not given]
    assert result.overall.nonenzymes_called == pytest.approx(sum(others) / len(others))
    assert (result.overall.proteins, result.overall.left_out) == (len(scored), len(proteins) - len(scored))


def test_each_breakdown_shares_out_the_calls(judged):
    _, result, _ = judged
    for breakdown in ("class", "ec", "clade", "evidence", "confidence"):
        assert sum(row.calls for row in result.by(breakdown)) == result.overall.calls
        assert sum(row.correct for row in result.by(breakdown)) == result.overall.correct
    for breakdown in ("evidence", "confidence"):
        assert sum(row.recall for row in result.by(breakdown)) == pytest.approx(result.overall.recall)
    assert [row.subset for row in result.by("ec")] == [ec for ec in ECS if "-" not in ec]


def test_a_clade_is_the_phylum_or_else_the_organism(judged):
    proteins, result, _ = judged
    assert [(row.subset, row.name) for row in result.by("clade")] == [("7", "Alpha"), ("9", None)]
    assert_scores(result.by("clade")[1], at_level(proteins[2::3], 4))


def test_work_list_verdicts(database):
    cases = [
        ([], {"1.1.1.1": "new"}),
        (["1.1.1.1"], {"1.1.1.1": "agrees", "2.7.1.1": "new"}),
        (["1.1.1.1"], {"1.1.1.-": "agrees"}),
        (["1.1.1.-"], {"1.1.1.1": "refines"}),
        (["1.1.-.-"], {"1.1.1.-": "refines"}),
        (["1.1.1.10"], {"1.1.1.100": "contradicts"}),
        (["1.1.1.-"], {"1.1.10.1": "contradicts"}),
    ]
    _, verdicts = judge(database, [(given, dict.fromkeys(called, 0.9)) for given, called in cases])
    assert verdicts == {(row, ec): verdict for row, (_, called) in enumerate(cases) for ec, verdict in called.items()}


def test_writers_add_just_the_calls_that_the_work_list_marks_new_or_refining(judged):
    proteins, _, verdicts = judged
    for ordinal, (given, called) in enumerate(proteins):
        protein = CalledProtein("p", None, given, [Call(ec, 1, None, None, None) for ec in called], None)
        wanted = [ec for ec in called if verdicts[ordinal, ec] in ("new", "refines")]
        assert Reconciler().addition(protein, None, hypothetical=False).ecs == tuple(wanted)


def test_a_score_against_trembl_is_agreement(database):
    result, _ = judge(database, [(["1.1.1.1"], {"1.1.1.1": 0.9})], reviewed=False)
    assert result.overall.measure == "agreement"
    assert "themselves predictions" in result.notes[0]


def test_no_complete_call_scores_zero(database):
    result, _ = judge(database, [(["1.1.1.1"], {}), (["2.7.1.1"], {"2.7.1.-": 0.9})])
    scores = result.overall
    assert (scores.precision, scores.recall, scores.f1, scores.coverage, scores.calibration_error) == (0, 0, 0, 0, 0)
    assert result.by("level")[2].recall == 0.5


@pytest.mark.parametrize(
    ("reviewed", "told", "blanks", "precision", "new_calls", "rule"),
    [
        (True, None, "non-enzyme", 1 / 4, 0, "Reviewed or reference proteins with no EC number count as non-enzymes"),
        (False, None, "unknown", 1 / 2, 2, "Proteins with no EC number are not scored"),
        (None, None, "unknown", 1 / 2, 2, "Proteins with no EC number are not scored"),
        (lambda ordinal: ordinal == 0, None, "mixed", 1 / 3, 1, "Other proteins with no EC number are not scored"),
        (None, "non-enzyme", "non-enzyme", 1 / 4, 0, "As told, proteins with no EC number count as non-enzymes"),
        (True, "unknown", "unknown", 1 / 2, 2, "As told, proteins with no EC number are not scored"),
    ],
)
def test_a_blank_is_a_non_enzyme_only_if_reviewed_or_told(database, reviewed, told, blanks, precision, new_calls, rule):
    proteins = [(given, {"1.1.1.1": 0.9}) for given in ([], [], ["1.1.1.1"], ["2.7.1.1"], ["1.1.1.-"])]
    result, verdicts = judge(database, proteins, reviewed, told)
    scores = result.overall
    assert (scores.blanks, scores.precision, scores.new_calls) == (blanks, precision, new_calls)
    assert (scores.borne_out, verdicts[0, "1.1.1.1"]) == (2 / 3, "new")
    assert rule in result.rule
