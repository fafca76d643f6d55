import random
import re
from statistics import mean

import pyarrow as pa
import pytest
from Bio.Align import PairwiseAligner, substitution_matrices

import rmotif
from rmotif.schemas import QUERIES
from rmotif.search.alphabet import AMINO_ACIDS
from tests import sample


def table_of(sequences):
    return pa.Table.from_pylist([{"sequence": sequence} for sequence in sequences], QUERIES)


@pytest.fixture(scope="module")
def calls(annotator):
    """Per sequence, its rows."""

    def annotate(sequences):
        rows = annotator.annotate(table_of(sequences), threads=2).calls.to_pylist()
        return [[row for row in rows if row["row"] == place] for place in range(len(sequences))]

    return annotate


@pytest.fixture(scope="module")
def sure(calls):
    """The sample's queries that are called rightly and surely, as (sequence, EC)."""
    names, sequences = zip(*sample.queries().items(), strict=True)
    return [
        (sequence, rows[0]["ec"])
        for name, sequence, rows in zip(names, sequences, calls(sequences), strict=True)
        if rows[0]["ec"] == sample.answers()[name] and rows[0]["confidence"] > 0.9
    ]


def test_the_sample_is_called_well(calls):
    results = dict(zip(sample.queries(), calls(list(sample.queries().values())), strict=True))
    called = {(name, row["ec"]) for name, rows in results.items() for row in rows if row["status"] == "called"}
    truth = {(name, ec) for name, ec in sample.answers().items() if ec}
    assert len(called & truth) > 0.96 * len(called)
    assert len(called & truth) > 0.9 * len(truth)


def test_calls_depend_on_neither_threads_nor_the_other_proteins(annotator):
    sequences = list(sample.queries().values())
    together = annotator.annotate(table_of(sequences), threads=1)
    assert annotator.annotate(table_of(sequences), threads=5) == together
    for place in range(0, len(sequences), 25):
        expected = [row | {"row": 0} for row in together.calls.to_pylist() if row["row"] == place]
        assert annotator.annotate(table_of([sequences[place]])).calls.to_pylist() == expected


def test_a_batchs_own_ecs_sites_and_names_change_nothing(trained, tmp_path):
    rows = list(sample.reference().values())[::30]
    misled = [
        row | {"Entry": other["Entry"], "EC number": "1.1.1.1", "Active site": "ACT_SITE 5"}
        for row, other in zip(rows, reversed(rows), strict=True)
    ]
    first, second = (
        trained.annotate(sample.write_reference(tmp_path / f"{name}.tsv", given)).calls()
        for name, given in (("true", rows), ("misled", misled))
    )
    compared = [name for name in first.column_names if name not in ("batch", "protein_id")]
    assert first.select(compared) == second.select(compared)
    assert len(first["ec"].unique()) > 10


def test_identity_and_coverage_are_those_of_a_full_alignment(calls, sure):
    matrix = substitution_matrices.load("BLOSUM62")
    aligner = PairwiseAligner(mode="local", substitution_matrix=matrix, open_gap_score=-12, extend_gap_score=-1)
    sequences = [sequence for sequence, _ in sure[:40]]
    errors = []
    for sequence, rows in zip(sequences, calls(sequences), strict=True):
        nearest = sample.reference()[rows[0]["nearest_id"]]["Sequence"]
        best = aligner.align(nearest, sequence)[0]
        errors.append(abs(rows[0]["identity"] - 100 * best.counts().identities / best.length))
        errors.append(
            abs(rows[0]["coverage"] - 100 * (best.coordinates[0, -1] - best.coordinates[0, 0]) / len(nearest))
        )
    assert mean(errors) < 1


def test_a_reference_protein_is_nearest_to_itself(calls):
    enzymes = [row for row in sample.reference().values() if row["EC number"]][::20]
    for given, rows in zip(enzymes, calls([row["Sequence"] for row in enzymes]), strict=True):
        assert (rows[0]["nearest_id"], rows[0]["identity"], rows[0]["ec"]) == (given["Entry"], 100, given["EC number"])


def test_two_enzymes_end_to_end_get_both_ecs_each_with_its_region(calls, sure):
    pairs = [(left, right) for left, right in zip(sure, reversed(sure), strict=True) if left[1] != right[1]][:40]
    both = 0
    for (left, right), rows in zip(pairs, calls([left[0] + right[0] for left, right in pairs]), strict=True):
        regions = {row["ec"]: (row["start"], row["stop"]) for row in rows}
        if regions.keys() == {left[1], right[1]}:
            both += 1
            assert regions[left[1]][1] < len(left[0]) + 40
            assert regions[right[1]][0] > len(left[0]) - 40
    assert both >= 0.85 * len(pairs)


def test_a_fragment_is_less_sure_than_its_whole(calls, sure):
    wholes = [sequence for sequence, _ in sure[:40]]
    thirds = [sequence[len(sequence) // 3 : 2 * len(sequence) // 3] for sequence in wholes]
    of_wholes, of_thirds = ([rows[0]["confidence"] or 0 for rows in calls(each)] for each in (wholes, thirds))
    assert all(third < whole for third, whole in zip(of_thirds, of_wholes, strict=True))
    assert mean(of_thirds) < 0.6


def test_an_enzyme_at_the_end_of_35000_residues_is_found(calls, sure):
    sequence, ec = sure[0]
    [rows] = calls(["".join(random.Random(0).choices(AMINO_ACIDS, k=35_000)) + sequence])
    assert [(row["ec"], row["start"] > 34_950) for row in rows] == [(ec, True)]


def test_odd_sequences_get_a_row_and_no_call(calls):
    odd = ["", "MKV", "X" * 300, "A" * 5000, "MKBZJUO" * 30, "GPP" * 2000]
    assert [[row["status"] for row in rows] for rows in calls(odd)] == [["skipped"]] * 2 + [["no_call"]] * 4


@pytest.fixture(scope="module")
def catalytic():
    """Reference enzymes with their catalytic positions, from 1."""
    return [
        (row["Sequence"], row["EC number"], [int(at) for at in re.findall(r"ACT_SITE (\d+)", row["Active site"])])
        for row in sample.reference().values()
        if row["Active site"]
    ]


def replaced(sequence, positions, residue):
    return "".join(residue if at in positions else own for at, own in enumerate(sequence, 1))


def test_a_substituted_catalytic_residue_is_named_and_withholds_the_ec(calls, catalytic):
    mutants = [replaced(sequence, sites, "A") for sequence, _, sites in catalytic]
    lost = 0
    for (sequence, ec, sites), rows in zip(catalytic, calls(mutants), strict=True):
        if rows[0]["status"] == "site_lost":
            lost += 1
            assert (rows[0]["ec"], rows[0]["lost_ec"]) == (None, ec)
            assert set(rows[0]["lost_site"].split(",")) <= {f"{sequence[at - 1]}{at}A" for at in sites}
    assert lost > 0.85 * len(catalytic)


def test_an_x_or_a_site_beyond_the_end_is_no_loss(calls, catalytic):
    unknown = [replaced(sequence, sites, "X") for sequence, _, sites in catalytic]
    cut_short = [sequence[: max(sites) - 1] for sequence, _, sites in catalytic]
    intact = [row["Sequence"] for row in sample.reference().values() if row["EC number"]][::3]
    assert "site_lost" not in {row["status"] for rows in calls(unknown + cut_short + intact) for row in rows}


def test_half_of_a_fused_reference_protein_earns_only_that_halfs_ec(tmp_path):
    enzymes = [row for row in sample.reference().values() if row["EC number"]]
    left, right = ([row for row in enzymes if row["EC number"] == ec] for ec in ("2.1.3.3", "5.1.3.2"))
    fused = {"Entry": "FUSED", "Sequence": left[0]["Sequence"] + right[0]["Sequence"], "EC number": "2.1.3.3; 5.1.3.2"}
    database = rmotif.open(tmp_path / "fused.duckdb")
    database.train(sample.write_reference(tmp_path / "reference.tsv", [*left[1:], fused]))
    halves = tmp_path / "halves.faa"
    halves.write_text(f">left\n{left[0]['Sequence']}\n>right\n{right[0]['Sequence']}\n>whole\n{fused['Sequence']}\n")
    called = database.annotate(halves).calls().to_pylist()
    assert sorted((row["protein_id"], row["ec"]) for row in called) == [
        ("left", "2.1.3.3"),
        ("right", "5.1.3.2"),
        ("whole", "2.1.3.3"),
        ("whole", "5.1.3.2"),
    ]


def test_a_family_known_only_by_its_class_gives_a_partial_ec(tmp_path):
    rows = [row | {"EC number": "2.1.3.-"} for row in sample.reference().values() if row["EC number"] == "2.1.3.3"]
    database = rmotif.open(tmp_path / "partial.duckdb")
    database.train(sample.write_reference(tmp_path / "reference.tsv", rows))
    (tmp_path / "query.faa").write_text(f">query\n{sample.queries()['A0QHB0']}\n")
    [row] = database.annotate(tmp_path / "query.faa").calls().to_pylist()
    assert (row["status"], row["ec"]) == ("partial", "2.1.3.-")


def test_a_vocabulary_loaded_after_training_retires_ecs(trained, tmp_path):
    vocabulary = tmp_path / "enzyme.dat"
    vocabulary.write_text(
        "ID   2.1.3.3\nDE   Transferred entry: 2.1.3.99.\n//\n"
        "ID   2.1.3.99\nDE   Renamed transferase.\n//\n"
        "ID   5.1.3.2\nDE   Deleted entry.\n//\n"
    )
    trained.load(vocabulary)
    (tmp_path / "two.faa").write_text("".join(f">{name}\n{sample.queries()[name]}\n" for name in ("A0QHB0", "A0R5C5")))
    moved, deleted = trained.annotate(tmp_path / "two.faa").calls().to_pylist()
    assert (moved["ec"], moved["ec_name"]) == ("2.1.3.99", "Renamed transferase")
    assert deleted["ec"] == "5.1.3.-"


def test_fusions_in_a_real_proteome(corpus, tmp_path):
    database = rmotif.open(tmp_path / "corpus.duckdb")
    database.train(*sorted(corpus.glob("uniprot/train-*.tsv.gz")))
    rows = database.annotate(corpus / "proteomes/C_luteolum_DSM_273.faa.gz").calls().sort_by("start").to_pylist()
    assert [row["ec"] for row in rows if row["protein_id"] == "NC_007512.1_933"] == ["1.8.4.12", "1.8.4.11"]
    assert [row["ec"] for row in rows if row["protein_id"] == "NC_007512.1_2130"] == ["2.6.1.62"]
