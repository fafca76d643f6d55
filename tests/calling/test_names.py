"""Products and gene names. The names are made up for the sample's reference proteins."""

import pyarrow as pa
import pytest

import rmotif
from rmotif.bundled import SAMPLE
from rmotif.calling.names import Names
from rmotif.store import names
from rmotif.store.connection import connect

QUERIES = SAMPLE / "query.faa"
NAMED = ["product", "gene", "nearest_name", "nearest_organism"]


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    with connect(tmp_path_factory.mktemp("names") / "empty.duckdb", write=True) as connection:
        yield connection


@pytest.fixture
def connection(opened):
    yield opened.begin()
    opened.rollback()


def named(connection, family, calls, ecs=("1.1.1.1",)):
    """What the calls are named, given their family's names (and genes). The first member is the nearest."""
    connection.execute("INSERT INTO enzymes (ec, name, state) VALUES ('1.1.1.1', 'Alcohol dehydrogenase', 'active')")
    connection.execute("INSERT INTO enzymes (ec, name, state) VALUES ('2.7.1.-', 'Phosphotransferases', 'active')")
    connection.execute("INSERT INTO families VALUES (0, ?, [], [], 1, [])", [list(ecs)])
    for rank, member in enumerate(family):
        name, gene = member if isinstance(member, tuple) else (member, None)
        connection.execute("INSERT INTO family_members VALUES (0, ?, ?, '')", [rank, f"P{rank}"])
        insert = "INSERT INTO member_names (protein_id, name, gene, ecs, has_several_ecs) VALUES (?, ?, ?, [], false)"
        connection.execute(insert, [f"P{rank}", name, gene])
    names.refresh(connection)
    usual = {"ec": "1.1.1.1", "confidence": 0.95, "nearest_id": "P0", "identity": 60.0, "coverage": 95.0}
    found = Names.read(connection).of(pa.Table.from_pylist([usual | call for call in calls]))
    return found["product"].to_pylist(), found["gene"].to_pylist()


@pytest.mark.parametrize(
    ("name", "product"),
    [
        ("Tryptophan synthase alpha chain", "tryptophan synthase alpha chain"),
        ("NADH-quinone oxidoreductase subunit B 2", "NADH-quinone oxidoreductase subunit B"),
        ("Cytochrome c oxidase subunit 1", "cytochrome c oxidase subunit 1"),
        ("Xaa-Pro dipeptidase", "Xaa-Pro dipeptidase"),
        ("Holliday junction resolvase", "Holliday junction resolvase"),
        ("Probable aconitate hydratase 2, mitochondrial", "putative aconitate hydratase"),
        ("Esterase MJ1234", "esterase"),
        ("Uncharacterized oxidoreductase YxnA", "alcohol dehydrogenase"),
        (None, "alcohol dehydrogenase"),
    ],
)
def test_a_name_follows_the_guidelines(connection, name, product):
    assert named(connection, [name], [{}])[0] == [product]


def test_a_product_is_only_as_specific_as_the_relatives_are_close(connection):
    family = [("Sugar phosphatase YidA 2", "yidB2"), ("Sugar phosphatase YidA", "supH"), (None, "supH1")]
    calls = [{"identity": 95.0}, {}, {"identity": 30.0}, {"confidence": 0.6}, {"ec": "3.1.1.1"}, {"ec": "2.7.1.-"}]
    products, genes = named(connection, family, calls)
    assert products == [
        "sugar phosphatase YidA 2",
        "sugar phosphatase YidA",
        "sugar phosphatase",
        "putative sugar phosphatase YidA",
        "hydrolase",
        "kinase",
    ]
    assert genes == ["yidB2", "supH", None, None, None, None]


@pytest.mark.parametrize(
    ("family", "product"),
    [
        (["Helicase RhlB", "Helicase RhlE", "Helicase DeaD"], "helicase"),
        (["Odd one", "Enolase", "Enolase 2"], "enolase"),
        ([None, "Urease subunit beta"], "urease subunit beta"),
        (["Synthase subunit A", "Synthase subunit B", "Synthase subunit C"], "alcohol dehydrogenase"),
    ],
)
def test_a_product_is_only_as_specific_as_the_relatives_agree(connection, family, product):
    assert named(connection, family, [{}])[0] == [product]


def test_half_of_a_bifunctional_relative_is_not_bifunctional(connection):
    products, _ = named(
        connection, ["Bifunctional protein AdhE"], [{}, {"coverage": 45.0}], ecs=("1.1.1.1", "1.2.1.10")
    )
    assert products == ["bifunctional protein AdhE", "alcohol dehydrogenase"]


def test_names_loaded_after_training_change_no_call_and_reach_every_output(trained, tmp_path):
    before = trained.annotate(QUERIES).calls()
    members = trained.sql("SELECT protein_id, family_id FROM family_members").to_pylist()
    fingerprints = trained.sql("SELECT name, fingerprint FROM stored_batches ORDER BY name")
    table = tmp_path / "names.tsv"
    for word in ("Wrongase", "Testase"):  # A second table corrects the first.
        rows = [f"{m['protein_id']}\t{word} F{m['family_id']} (EC 9.9.9.9)\ttstA\tGenus novus\n" for m in members]
        table.write_text("Entry\tProtein names\tGene Names\tOrganism\n" + "".join(rows))
        trained.load(table)
    assert trained.sql("SELECT name, fingerprint FROM stored_batches ORDER BY name").equals(fingerprints)

    after = trained.annotate(QUERIES, store=False).calls()
    assert after.drop_columns(NAMED).equals(before.drop_columns(NAMED))
    best = max((row for row in after.to_pylist() if row["ec"]), key=lambda row: row["confidence"])
    assert [best[name][:8] for name in NAMED] == ["testase ", "tstA", "Testase ", "Genus no"]
    stored = trained.sql(f"SELECT {', '.join(NAMED)} FROM annotations ORDER BY ordinal, confidence DESC, ec")
    assert stored.to_pylist() == after.select(NAMED).to_pylist()

    trained.export("model", output=tmp_path / "portable.duckdb")
    trained.drop("reference")
    for database in (trained, rmotif.open(tmp_path / "portable.duckdb")):
        assert database.annotate(QUERIES, store=False).calls().equals(after)


def test_a_uniprot_fasta_header_gives_the_names(empty, tmp_path):
    file = tmp_path / "p.faa"
    file.write_text(">sp|P06733|ENOA_HUMAN Alpha-enolase OS=Homo sapiens OX=9606 GN=ENO1 PE=1 SV=2\nMSILKIHARE\n")
    empty.load(file, batch="b")
    assert empty.sql("SELECT gene, entry_name, organism FROM proteins").to_pylist() == [
        {"gene": "ENO1", "entry_name": "ENOA_HUMAN", "organism": "Homo sapiens"}
    ]
