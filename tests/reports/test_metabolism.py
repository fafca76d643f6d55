"""Pathways, the matrix, reactions, GO terms and `find`, on two small genomes whose ids clash."""

import csv
import io
import shutil

import pytest
from Bio import SeqIO
from Bio.UniProt import GOA

import rmotif
from rmotif.bundled import SAMPLE
from rmotif.cli.app import main
from rmotif.reports import reading
from rmotif.store.connection import connect, transaction
from tests import sample
from tests.reports.metabolism import FILES

GENOMES = {"rich": ["2.1.3.3", "4.3.3.7", "2.7.4.3", "1.1.1.27", "5.3.1.1"], "poor": ["5.3.1.1"]}


def enzyme(ec):
    return next(row["Sequence"] for row in sample.reference().values() if row["EC number"] == ec)


@pytest.fixture(scope="module")
def database(trained_path, tmp_path_factory):
    folder = tmp_path_factory.mktemp("metabolism")
    database = rmotif.open(shutil.copy(trained_path, folder / "metabolism.duckdb"))
    for name, ecs in GENOMES.items():
        (folder / name).write_text("".join(f">g|{place}\n{enzyme(ec)}\n" for place, ec in enumerate(ecs, 1)))
        database.annotate(folder / name, batch=name, taxon=2 if name == "rich" else None)
    for name, text in FILES.items():
        (folder / name).write_text(text)
    database.load(*(folder / name for name in FILES), SAMPLE / "pathways.tsv")
    return database


@pytest.fixture
def run(database, capsys):
    def run(*arguments, code=0):
        assert main([*map(str, arguments), "--db", str(database.path)]) == code
        return capsys.readouterr()

    return run


def table(printed):
    return list(csv.DictReader(io.StringIO(printed.out), delimiter="\t", quoting=csv.QUOTE_NONE))


def test_a_row_for_each_batch_and_pathway(run):
    rows = run("pathways", "--batch", "rich", "--batch", "p*").out.splitlines()
    assert rows[0] == "batch\tpathway_id\tpathway\tsteps\tfound\tunknown\tcompleteness"
    assert rows[1::4] == ["rich\tULS00001\ta route\t6\t3\t3\t0.5", "poor\tULS00001\ta route\t6\t0\t3\t0"]


def test_steps_follow_renumbering_and_rhea_and_tell_absent_from_unknown(database):
    steps = database.pathways("*", pathway="whole", steps=True).to_pylist()
    assert [row["state"] for row in steps[:6]] == ["absent", "absent", "unknown", "unknown", "absent", "unknown"]
    assert [(row["ecs"], row["state"], row["proteins"]) for row in steps[6:]] == [
        ("2.1.3.3;2.1.3.9", "found", "g|1"),
        ("4.3.3.7", "found", "g|2"),
        ("1.8.5.4", "unknown", None),
        ("1.1.1.27;1.1.1.37", "unknown", None),
        ("2.7.4.3", "found", "g|3"),
        ("4.1.3.27", "unknown", None),
    ]
    assert steps[9]["candidates"].startswith("g|4 (called 1.1.1.27")
    assert steps[0]["step_name"] == "substrate to product"


def test_a_gap_lists_runners_up_and_lost_sites_before_partial_calls(database, tmp_path):
    copy = rmotif.open(shutil.copy(database.path, tmp_path))
    with connect(copy.path, write=True) as connection:
        ((run,),) = connection.execute(
            "SELECT DISTINCT run_key FROM annotated_proteins WHERE batch = 'rich'"
        ).fetchall()
        connection.execute("DELETE FROM stored_calls; DELETE FROM stored_candidates")
        connection.executemany(
            "INSERT INTO stored_calls (run_key, ordinal, ec, confidence, status, lost_ec) VALUES (?, ?, ?, ?, ?, ?)",
            [(run, 0, "2.1.3.-", 0.9, "partial", None), (run, 1, None, 0.8, "site_lost", "2.1.3.3")],
        )
        connection.executemany(
            "INSERT INTO stored_candidates (run_key, ordinal, ec, confidence) VALUES (?, ?, ?, ?)",
            [(run, 1, "2.1.3.3", 0.8), (run, 2, "2.1.3.9", 0.2), (run, 2, "2.1.3.3", 0.1), (run, 3, "2.1.3.2", 0.3)],
        )
    gaps = copy.sql(
        "SELECT protein_id, status FROM pathway_gaps WHERE pathway_id = 'ULS00001' AND step = 1 ORDER BY rank"
    )
    assert [*map(tuple, map(dict.values, gaps.to_pylist()))] == [
        ("g|2", "site_lost"),
        ("g|3", "runner_up"),
        ("g|1", "partial"),
    ]
    assert copy.find("2.1.3.3")["status"].to_pylist() == ["site_lost", "runner_up"]


def test_a_call_below_the_minimum_becomes_a_candidate(database):
    call = database.find("2.1.3.3", "rich")["confidence"][0].as_py()
    step = database.pathways("rich", pathway="ULS00001", steps=True, min_confidence=min(call + 1e-5, 1)).to_pylist()[0]
    assert (step["state"], step["candidates"][:14]) == ("absent", "g|1 (runner_up")


@pytest.mark.parametrize(
    ("own", "partner", "subunits", "missing"),
    [
        ("Synthase alpha chain", "Synthase beta chain 2", "alpha", "beta"),
        ("Probable synthase component II", "Synthase component 1, chloroplastic", "2", "1"),
        ("Reductase iron-sulfur subunit", "Reductase flavoprotein subunit", "iron-sulfur", "flavoprotein"),
        ("Lyase, large subunit", "Another lyase small subunit", "large", None),
        ("Long chain acyl-CoA ligase", "Ligase subunit beta", None, None),
    ],
)
def test_subunits_come_from_the_references_names(database, tmp_path, own, partner, subunits, missing):
    (family,) = database.sql("FROM annotations WHERE ec = '2.1.3.3' AND batch = 'rich'")["family_id"].to_pylist()
    copy = rmotif.open(shutil.copy(database.path, tmp_path))
    with connect(copy.path, write=True) as connection, transaction(connection):
        connection.execute("DELETE FROM member_names")
        connection.execute("UPDATE families SET ecs = ['2.1.3.3'] WHERE family_id = ?", [family + 1])
        for key, name in ((family, own), (family + 1, partner)):
            member = "SELECT protein_id, ?, [], FALSE FROM family_members WHERE family_id = ? AND rank = 0"
            connection.execute(
                f"INSERT INTO member_names (protein_id, name, ecs, has_several_ecs) {member}", [name, key]
            )
        reading.focus(connection, ["rich"], ["pathway_steps"])
        found = "SELECT subunits, missing_subunits FROM pathway_steps WHERE pathway_id = 'ULS00001' AND step = 1"
        assert connection.execute(found).fetchall() == [(subunits, missing)]


def test_the_matrix_counts_proteins_and_leaves_empty_what_cannot_be_called(run):
    rows = {row["ec"]: (row["rich"], row["poor"]) for row in table(run("export", "matrix", "--batch", "*"))}
    assert {ec for ec, (rich, _) in rows.items() if rich == "1"} == set(GENOMES["rich"])
    assert [rows[ec] for ec in ("5.3.1.1", "2.1.3.3", "1.1.1.1", "1.8.5.4")] == [
        ("1", "1"),
        ("1", "0"),
        ("0", "0"),
        ("", ""),
    ]


def test_reactions_join_through_the_master_id_and_keep_splits_apart(run):
    rows = {row["ec"]: row for row in table(run("export", "reactions", "--batch", "rich"))}
    assert [rows["2.7.4.3"][name] for name in ("genes", "rhea_ids", "kegg_ids", "metacyc_ids")] == [
        "g|3",
        "RHEA:10000;RHEA:10016",
        "R00127;R01547",
        "NAD+-KIN-RXN",
    ]
    assert (rows["4.3.3.7"]["rhea_ids"], rows["4.3.3.7"]["former_ecs"]) == ("RHEA:10012", "4.2.1.52;4.2.1.n9")
    assert (rows["1.1.1.27"]["former_ecs"], rows["1.1.1.27"]["split_from"]) == ("", "1.1.1.5")


def test_a_class_has_only_its_own_go_term(database):
    terms = database.sql("SELECT ec, go_id FROM ec_terms ORDER BY ec").to_pydict()
    assert terms == {"ec": ["2.1.1.-", "2.1.3.3", "4.3.3.7"], "go_id": ["GO:0008168", "GO:0004585", "GO:0008840"]}


def test_gaf_is_read_by_biopython(run):
    printed = run("export", "--batch", "*", "--format", "gaf", "--min-confidence", 0.5)
    assert [line.partition(":")[0] for line in printed.out.splitlines()[:3]] == [
        "!gaf-version",
        "!generated-by",
        "!date-generated",
    ]
    assert {line.count("\t") for line in printed.out.splitlines()[4:]} == {16}
    first, second = GOA.gafiterator(io.StringIO(printed.out))
    fields = ("DB", "DB_Object_ID", "Qualifier", "GO_ID", "Evidence", "With", "Aspect", "Taxon_ID")
    expected = ["rich", "g_1", ["enables"], "GO:0004585", "IEA", ["EC:2.1.3.3"], "F", ["taxon:2"]]
    assert ([first[field] for field in fields], second["GO_ID"]) == (expected, "GO:0008840")
    assert "proteins of poor that have none" in printed.err
    assert "\ttaxon:562\t" in run("export", "--batch", "rich", "--format", "gaf", "--taxon", 562).out


@pytest.mark.parametrize(
    "query", ["2.1.3.3", "EC 2.1.3.3", "2.1.3", "2.1.-.-", "Ornithine carbamoyl", "citrulline phosphorylase"]
)
def test_find_takes_a_number_a_class_or_words(run, query):
    best = table(run("find", *query.split()))[0]
    assert (best["batch"], best["protein_id"], best["ec"], best["status"]) == ("rich", "g|1", "2.1.3.3", "called")


def test_find_follows_a_transfer_and_says_what_the_model_cannot_call(run):
    printed = run("find", "4.2.1.52")
    assert (table(printed)[0]["protein_id"], "transferred to 4.3.3.7" in printed.err) == ("g|2", True)
    for query in ("1.8.5.4", "sulfide"):
        assert "cannot call 1.8.5.4" in run("find", query).err
    assert "cannot call" not in run("find", "1.1.1.1").err


def test_found_proteins_keep_their_ids_apart_in_fasta(run):
    records = list(SeqIO.parse(io.StringIO(run("find", "5.3.1.1", "2.1.3.3", "--format", "fasta").out), "fasta"))
    assert {record.id: str(record.seq) for record in records} == {
        "poor|g|1": enzyme("5.3.1.1"),
        "rich|g|1": enzyme("2.1.3.3"),
        "g|5": enzyme("5.3.1.1"),
    }


def test_calls_of_several_batches_share_a_table_or_get_a_file_each(run, tmp_path):
    rows = table(run("export", "--batch", "poor", "--batch", "rich", "--one-row-per-protein"))
    assert [(row["batch"], row["ec"]) for row in rows] == [
        (name, ec) for name in ("poor", "rich") for ec in GENOMES[name]
    ]
    assert "Pass a folder" in run("export", "--batch", "*", "--format", "pf", code=1).err
    run("export", "--batch", "*", "--format", "pf", "-o", tmp_path)
    assert {file.name: file.read_text().count("//\n") for file in tmp_path.iterdir()} == {"poor.pf": 1, "rich.pf": 5}


def test_a_portable_model_gives_the_same_pathways_and_reactions(database, tmp_path):
    database.export("model", tmp_path / "model.duckdb")
    assert str(SAMPLE).encode() not in (tmp_path / "model.duckdb").read_bytes()
    portable = rmotif.open(tmp_path / "model.duckdb")
    portable.annotate(database.path.with_name("rich"), batch="rich", taxon=2)
    assert portable.pathways(steps=True)["state"] == database.pathways("rich", steps=True)["state"]
    for view in ("batch_reactions", "go_annotations"):
        query = f"SELECT * EXCLUDE confidence FROM {view} WHERE batch = 'rich' ORDER BY ec"
        assert portable.sql(query) == database.sql(query)


@pytest.mark.parametrize(
    "arguments",
    [
        ["pathways", "--batch", "rich"],
        ["find", "2.1.3.3"],
        ["explain", "g|1"],
        ["export", "--batch", "rich"],
        ["export", "matrix", "--batch", "rich"],
        ["report", "--batch", "rich", "-o", "-"],
        ["info"],
    ],
)
def test_a_model_without_clades_says_so_beside_its_confidences(run, arguments):
    printed = run(*arguments)
    assert "had no clades to hold out" in (printed.out if arguments[0] in ("report", "info") else printed.err)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["pathways", "--batch", "*", "--pathway", "ULS99999"], "no pathway 'ULS99999'"),
        (["pathways", "--batch", "ref*"], "never selects a reference"),
        (["export", "--batch", "*", "--format", "genbank"], "Batch 'poor': GenBank output is your own"),
        (["pathways"], "--batch '*'"),
        (["pathways", "--batch", "rich", "--min-confidence", "90"], "from 0 to 1"),
        (["find", "9.9.9.9"], "not an EC number"),
        (["find", "1.1.1.x1"], "not an EC number"),
        (["find", "1.1.1.999"], "Unknown EC number 1.1.1.999"),
        (["find", "1.1.1.74"], "deleted"),
        (["find", "nonsense"], "No enzyme's name has"),
    ],
)
def test_a_wrong_request_names_its_cause(run, arguments, message):
    assert message in run(*arguments, code=1).err


def test_without_definitions_or_terms_the_way_to_them_is_named(trained):
    trained.load(SAMPLE / "query.faa", batch="q")
    with pytest.raises(rmotif.RmotifError, match=r"no pathways.*upa\.obo"):
        trained.pathways()
    with pytest.raises(rmotif.RmotifError, match="load ec2go"):
        trained.export(format="gaf")


def test_results_show_briefly_and_as_text_in_a_notebook(database):
    rows = database.pathways("*", steps=True)
    assert f"The first 20 of {len(rows)} rows" in repr(rows)
    rows.notes.append("<script>")
    assert "<script>" not in rows._repr_html_()
    assert "2.1.3.3" in database.explain("g|1", "rich")._repr_html_()


def test_the_real_vocabularies_give_known_answers(corpus, empty):
    names = ("upa.obo.gz", "enzyme-2025.dat.gz", "rhea2xrefs.tsv.gz", "rhea-directions.tsv.gz", "ec2go.gz")
    empty.load(*(corpus / "reference" / name for name in names))
    ecs = empty.sql("SELECT ec FROM pathway_ecs WHERE pathway_id = 'ULS00077' AND step = 3 ORDER BY ec")
    assert ecs["ec"].to_pylist() == ["5.4.2.11", "5.4.2.12"]
    assert empty.sql("SELECT ec FROM pathway_ecs WHERE pathway_id = 'ULS00016' AND step = 1")["ec"].to_pylist() == [
        "4.1.3.27"
    ]
    assert empty.sql("SELECT go_id FROM ec_terms WHERE ec = '2.1.1.-'")["go_id"].to_pylist() == ["GO:0008168"]
