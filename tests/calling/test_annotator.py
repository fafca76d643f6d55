import random
import re
from statistics import mean

import pyarrow as pa
import pytest
from Bio.Align import PairwiseAligner, substitution_matrices

import rmotif
from rmotif.calling.annotator import Annotator
from rmotif.schemas import QUERIES
from rmotif.search.alphabet import AMINO_ACIDS
from tests import sample


def table_of(sequences, fragment=None):
    return pa.Table.from_pylist([{"sequence": sequence, "fragment": fragment} for sequence in sequences], QUERIES)


@pytest.fixture(scope="module")
def calls(annotator):
    """Per sequence, its rows."""

    def annotate(sequences, fragment=None):
        rows = annotator.annotate(table_of(sequences, fragment), threads=2).calls.to_pylist()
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


def test_proteins_that_differ_in_one_residue_are_not_taken_for_copies(calls, sure):
    sequence, _ = sure[0]
    variants = [sequence[:place] + "W" + sequence[place + 1 :] for place in range(60, 66)]
    sequences = ["", sequence, *variants, sequence, "", variants[0]]
    together = [[row | {"row": 0} for row in rows] for rows in calls(sequences)]
    assert together == [calls([each])[0] for each in sequences]
    assert together[1] != together[2]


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


def test_a_known_fragment_has_the_confidence_of_its_gene(calls):
    """Held-out proteins, enzymes or not, cut to a read's length."""
    names = [name for name, sequence in sample.queries().items() if len(sequence) > 150]
    pieces = calls([sample.queries()[name][60:140] for name in names], fragment=True)
    judged = [
        (row["confidence"], row["ec"] == sample.answers()[name])
        for name, rows in zip(names, pieces, strict=True)
        for row in rows
        if row["status"] == "called"
    ]
    assert sum(right for _, right in judged) > 0.85 * sum(bool(sample.answers()[name]) for name in names)
    assert mean(confidence for confidence, _ in judged) == pytest.approx(mean(right for _, right in judged), abs=0.06)
    assert not any(row["reason"] for rows in pieces for row in rows if row["ec"])


def test_confidences_hold_on_held_out_proteins(annotator):
    """Over calls and runners-up, of queries made ever more remote so that every band has some."""
    chance, names = random.Random(0), list(sample.queries()) * 4
    remote = [
        "".join(chance.choice(AMINO_ACIDS) if chance.random() < share else own for own in sequence)
        for share in (0, 0.2, 0.35, 0.5)
        for sequence in sample.queries().values()
    ]
    for fast in (False, True):
        tables = Annotator(annotator.model, fast=fast).annotate(table_of(remote))
        rows = [row for table in tables for row in table.to_pylist() if row["ec"] and "-" not in row["ec"]]
        judged = [(row["confidence"], row["ec"] == sample.answers()[names[row["row"]]]) for row in rows]
        whole = [pair for pair, row in zip(judged, rows, strict=True) if row["row"] < len(sample.queries())]
        assert mean(stated for stated, _ in whole) == pytest.approx(mean(right for _, right in whole), abs=0.04)
        for least in (0.5, 0.9, 0.99):
            assert mean(right for stated, right in judged if stated >= least) >= least


def test_unmarked_pieces_are_pointed_out_and_fragments_takes_them_for_what_they_are(trained, sure, tmp_path):
    file, notes = tmp_path / "genes.faa", []
    file.write_text("".join(f">g{n}\n{sequence[70:170]}\n" for n, (sequence, _) in enumerate(sure[:60])))
    trained.progress.note = notes.append
    unmarked = trained.annotate(file, store=False).calls().to_pylist()
    assert sum("looks like a fragment" in (row["note"] or "") for row in unmarked) > 40
    assert "--fragments" in notes.pop()
    marked = trained.annotate(file, fragments=True).calls().to_pylist()
    assert sum(row["ec"] == sure[int(row["protein_id"][1:])][1] for row in marked) > 54
    assert not any("--fragments" in note for note in notes)
    assert trained.explain("g0").calls[0].confidence == marked[0]["confidence"]


def test_evidence_names_motifs_only_where_one_was_found(calls):
    pieces = [sequence[start : start + 24] for sequence in sample.queries().values() for start in (30, 60, 90)]
    rows = [row for rows in calls(pieces, fragment=True) for row in rows if row["evidence"]]
    assert {(row["evidence"], bool(row["motif_keys"])) for row in rows} == {("motifs", True), ("profile", False)}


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


def test_an_x_or_a_fragments_end_is_no_loss(calls, catalytic):
    unknown = [replaced(sequence, sites, "X") for sequence, _, sites in catalytic]
    intact = [row["Sequence"] for row in sample.reference().values() if row["EC number"]][::3]
    cut_short = calls([sequence[: min(sites) - 1] for sequence, _, sites in catalytic], fragment=True)
    assert "site_lost" not in {row["status"] for rows in calls(unknown + intact) + cut_short for row in rows}


def test_a_whole_protein_without_its_catalytic_region_is_site_lost(annotator, calls, catalytic):
    pieces = [
        (max(sequence[: min(sites) - 1], sequence[max(sites) :], key=len), ec) for sequence, ec, sites in catalytic
    ]
    pieces = [(piece, ec) for piece, ec in pieces if len(piece) >= 150]
    rows = [rows[0] for rows in calls([piece for piece, _ in pieces])]
    lost = [(row, ec) for row, (_, ec) in zip(rows, pieces, strict=True) if row["status"] == "site_lost"]
    assert len(lost) > 0.8 * len(pieces) > 15
    for row, ec in lost:
        assert row["lost_ec"] == ec
        assert re.fullmatch(r"([A-Z]\d+ absent,?)+", row["lost_site"])
        assert row["reason"].startswith("the catalytic region is missing")
    candidates = annotator.annotate(table_of([piece for piece, _ in pieces])).candidates.to_pylist()
    assert {(row["row"], ec) for row, ec in lost} <= {(row["row"], row["ec"]) for row in candidates}


def trained_on(tmp_path, rows):
    database = rmotif.open(tmp_path / "own.duckdb")
    entries = [dict(zip(("Entry", "Sequence", "EC number", "Active site"), row, strict=False)) for row in rows]
    database.train(sample.write_reference(tmp_path / "reference.tsv", entries))

    def annotate(**sequences):
        (tmp_path / "query.faa").write_text("".join(f">{name}\n{text}\n" for name, text in sequences.items()))
        return database.annotate(tmp_path / "query.faa", store=False).calls().to_pylist()

    return annotate


def of_ec(ec):
    return [row["Sequence"] for row in sample.reference().values() if row["EC number"] == ec]


def mutated(sequence, share, seed, kept=()):
    chance = random.Random(seed)
    return "".join(
        own if at in kept or chance.random() > share else chance.choice(AMINO_ACIDS)
        for at, own in enumerate(sequence, 1)
    )


def test_a_residue_that_another_family_has_at_the_site_is_no_loss(tmp_path):
    serine = replaced(of_ec("2.1.3.3")[0], [100], "S")
    reference = [("serine", serine, "2.1.3.3", "ACT_SITE 100")]
    query = replaced(serine, [100], "C")
    assert trained_on(tmp_path, reference)(query=query)[0]["lost_site"] == "S100C"
    reference.append(("cysteine", mutated(query, 0.58, 0, range(92, 108)), "2.1.3.3"))
    assert trained_on(tmp_path, reference)(query=query)[0]["ec"] == "2.1.3.3"


@pytest.mark.parametrize(
    ("share", "lost"), [(0.05, "ANE"), (0.3, "AN"), (0.52, "A")], ids=["point mutant", "close", "remote"]
)
def test_the_further_a_relative_the_more_it_may_change_at_a_site(tmp_path, share, lost):
    enzyme = replaced(of_ec("2.1.3.3")[0], [100], "D")
    relative = mutated(enzyme, share, 0, range(93, 108))
    annotate = trained_on(tmp_path, [("enzyme", enzyme, "2.1.3.3", "ACT_SITE 100")])
    rows = annotate(**{residue: replaced(relative, [100], residue) for residue in "ANED"})
    assert "".join(row["protein_id"] for row in rows if row["status"] == "site_lost") == lost


def test_a_subunit_needs_no_site_that_only_its_fused_relatives_have(tmp_path):
    subunit, catalytic = of_ec("2.1.3.3")[0], of_ec("5.1.3.2")[0]
    reference = [("fused", subunit + catalytic, "2.1.3.3", f"ACT_SITE {len(subunit) + 150}")]
    assert "2.1.3.3" not in [row["ec"] for row in trained_on(tmp_path, reference)(query=subunit)]
    reference.append(("alone", mutated(subunit, 0.1, 0), "2.1.3.3"))
    assert trained_on(tmp_path, reference)(query=subunit)[0]["ec"] == "2.1.3.3"


@pytest.mark.parametrize("fast", [False, True])
def test_an_intein_in_the_only_relative_hides_no_site(tmp_path, fast):
    enzyme, intein = of_ec("4.2.1.11")[0], of_ec("2.3.1.16")[0]
    last = len(enzyme) + len(intein) - 40
    trained_on(tmp_path, [("host", enzyme[:260] + intein + enzyme[260:], "4.2.1.11", f"ACT_SITE {last}")])
    (tmp_path / "spliced.faa").write_text(f">spliced\n{enzyme}\n")
    database = rmotif.open(tmp_path / "own.duckdb")
    [row] = database.annotate(tmp_path / "spliced.faa", fast=fast).calls().to_pylist()
    assert (row["ec"], row["lost_site"]) == ("4.2.1.11", None)
    assert row["stop"] > len(enzyme) - 10


def test_a_repeat_earns_nothing_from_an_enzyme_that_has_it(tmp_path):
    enzyme, repeat = of_ec("2.1.3.3")[0], "YSPTSPS" * 100
    annotate = trained_on(tmp_path, [("tailed", enzyme + repeat, "2.1.3.3")])
    bare, whole = annotate(bare=mutated(repeat, 0.05, 0), whole=enzyme + repeat)
    assert (bare["status"], bare["nearest_id"], whole["nearest_id"]) == ("no_call", None, "tailed")


def test_fusions_listed_under_one_number_give_each_half_only_its_own(tmp_path):
    first, second = of_ec("2.1.3.3")[0], of_ec("5.1.3.2")[0]
    wholes = {"2.1.3.3; 5.1.3.2": first + second, "2.1.3.3": first + second, "5.1.3.2": first + second}
    parts = [*wholes.items(), ("2.1.3.3", first), ("5.1.3.2", second)]
    annotate = trained_on(
        tmp_path, [(f"P{n}", mutated(sequence, 0.1, n), ecs) for n, (ecs, sequence) in enumerate(parts)]
    )
    rows = annotate(first=first, second=second, whole=first + second)
    assert sorted((row["protein_id"], row["ec"], row["start"] < 30, row["stop"] < len(first) + 30) for row in rows)[
        ::3
    ] == [
        ("first", "2.1.3.3", True, True),
        ("whole", "5.1.3.2", False, False),
    ]
    assert sorted(row["ec"] for row in rows if row["protein_id"] != "first") == ["2.1.3.3", "5.1.3.2", "5.1.3.2"]
    assert all(row["confidence"] < 0.9 for row in rows), "a rule of thumb must not pass a genome file's cut"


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
