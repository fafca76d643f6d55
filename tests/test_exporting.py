"""`export` and `annotate -o` on a model of the sample."""

import csv
import gzip
import io
import re
import shutil
from xml.etree import ElementTree

import pyarrow as pa
import pytest
from Bio import SeqIO
from Bio.ExPASy import Prosite
from Bio.Seq import Seq
from Bio.SeqFeature import SeqFeature, SimpleLocation
from Bio.SeqRecord import SeqRecord
from scipy.io import arff

import rmotif
from rmotif import exporting
from rmotif.bundled import SAMPLE
from rmotif.cli.app import main
from rmotif.writers import prosite, urml

URML = {"": "http://uniprot.org/urml/rules"}
QUERIES = (SAMPLE / "query.faa", SAMPLE / "query.interproscan.tsv")


@pytest.fixture(scope="module")
def database(trained_path, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    database = rmotif.open(shutil.copy(trained_path, folder / "annotated.duckdb"))
    database.annotate(*QUERIES, output=folder / "calls.tsv")
    return database


@pytest.fixture(scope="module")
def reference():
    with gzip.open(SAMPLE / "reference.tsv.gz", "rt") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def entries_of(row):
    return set(re.findall(r"IPR\d+", row["InterPro"]))


def test_export_gives_the_bytes_that_annotate_wrote(database, capsysbinary, monkeypatch):
    monkeypatch.setattr(exporting, "_PROTEINS_AT_ONCE", 61)
    assert main(["export", "--db", str(database.path)]) == 0
    assert capsysbinary.readouterr().out == database.path.with_name("calls.tsv").read_bytes()


def test_a_genome_goes_in_and_comes_out_with_its_confident_calls(trained, tmp_path):
    proteins = list(SeqIO.parse(SAMPLE / "query.faa", "fasta"))[:40]
    genome = SeqRecord(Seq("ACGT" * 1000), "contig", "contig", annotations={"molecule_type": "DNA"})
    for number, protein in enumerate(proteins):
        qualifiers = {"locus_tag": [protein.id], "product": ["some protein"], "translation": [str(protein.seq)]}
        genome.features.append(SeqFeature(SimpleLocation(99 * number, 99 * number + 90), "CDS", qualifiers=qualifiers))
    SeqIO.write(genome, tmp_path / "genome.gbff", "genbank")

    calls = trained.annotate(tmp_path / "genome.gbff", output=tmp_path / "annotated.gbff").calls().to_pylist()
    confident = {(row["protein_id"], row["ec"]) for row in calls if row["ec"] and row["confidence"] >= 0.9}
    written = [cds.qualifiers for cds in SeqIO.read(tmp_path / "annotated.gbff", "genbank").features]
    assert {(cds["locus_tag"][0], ec) for cds in written for ec in cds.get("EC_number", ())} == confident != set()

    trained.export(output=tmp_path / "exported.gbk")
    assert (tmp_path / "exported.gbk").read_bytes() == (tmp_path / "annotated.gbff").read_bytes()


def test_prosite_patterns_match_the_enzymes_that_they_came_from(database, reference, tmp_path):
    database.export("motifs", tmp_path / "motifs.dat")
    with (tmp_path / "motifs.dat").open() as file:
        records = list(Prosite.parse(file))
    motifs = {row["motif_id"]: row for row in database.sql("FROM motifs WHERE ec IS NOT NULL").to_pylist()}
    assert [record.accession for record in records] == [key for key in motifs if motifs[key]["pattern"].strip("x")]
    for record in records[::20]:
        motif, elements = motifs[record.accession], record.pattern.removesuffix(".").split("-")
        assert (record.type, len(elements), "".join(elements)) == ("PATTERN", 15, motif["pattern"])
        assert [place for place, _ in record.cc_site] == [motif["site_position"]] * (motif["kind"] == "reactive")
        regex = re.compile("".join(elements).strip("x").replace("x", "."))
        assert any(regex.search(row["Sequence"]) for row in reference if row["EC number"] == motif["ec"])


def test_a_long_pattern_and_a_ligand_with_commas_survive_the_prosite_reader():
    text = prosite.entry("M1", "reactive", "1.1.1.1;2.7.1.-", "binding: fructose 2,6-P; a=b", 8, "[ACFILMVW]" * 15)
    record = Prosite.read(io.StringIO(text))
    assert record.pattern == "-".join(["[ACFILMVW]"] * 15) + "."
    assert record.cc_site == [(8, "binding_fructose_2_6-P_a_b")]
    assert max(map(len, text.splitlines())) <= 78


def test_rules_as_tsv_are_the_rules_view(database, tmp_path):
    database.export("rules", tmp_path / "rules.tsv", min_confidence=0.5)
    with (tmp_path / "rules.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    stored = database.sql("SELECT items, ec, n, confidence FROM rules WHERE confidence >= 0.5").to_pylist()
    written = [(row["items"], row["ec"], int(row["n"]), float(row["confidence"])) for row in rows]
    assert sorted(written) == sorted(tuple(row.values()) for row in stored) != []


def test_each_urml_rule_is_right_nine_times_in_ten_on_the_reference(database, reference, tmp_path):
    database.export(output=tmp_path / "rules.xml")
    rules = ElementTree.parse(tmp_path / "rules.xml").findall("rule", URML)
    assert len(rules) > 10
    for rule in rules:
        assert re.fullmatch(r"R\d+", rule.get("id"))
        assert [part.tag.partition("}")[2] for part in rule] == ["meta", "conditions", "actions"]
        items = {
            field.text for field in rule.findall("conditions/AND/condition/filter/field[@attribute='value']", URML)
        }
        ec = rule.findtext("actions/action/fact/field[@attribute='value']", namespaces=URML)
        outcomes = [row["EC number"] == ec for row in reference if items <= entries_of(row)]
        assert sum(outcomes) >= max(8, 0.9 * len(outcomes))


def test_a_urml_rule_keeps_to_its_clade():
    rule = urml.Rule("R1", 2, [1239, 1224], ["IPR000001"], "1.1.1.1", 9, 1.0)
    urml.write(file := io.BytesIO(), "model", [pa.RecordBatch.from_pylist([vars(rule)])])
    filters = ElementTree.fromstring(file.getvalue()).findall(".//filter[@on='lineage.ids']", URML)
    found = [(each.get("negative"), [value.text for value in each.findall("contains/value", URML)]) for each in filters]
    assert found == [(None, ["2"]), ("true", ["1239", "1224"])]


def test_arff_has_a_row_per_enzyme_with_entries(database, reference, tmp_path):
    database.export(output=tmp_path / "weka.arff")
    rows, header = arff.loadarff(tmp_path / "weka.arff")
    *entries, target = header.names()
    written = [({entry for entry in entries if row[entry] == b"true"}, row[target].decode()) for row in rows]
    assert written == [(entries_of(row), row["EC number"]) for row in reference if row["EC number"] and row["InterPro"]]
    assert {row[entry] for row in rows[:20] for entry in entries} == {b"true", b"?"}


def test_a_portable_model_annotates_identically_with_an_empty_cache(database, tmp_path, monkeypatch):
    database.export("model", tmp_path / "model.duckdb")
    assert [file.name for file in tmp_path.iterdir()] == ["model.duckdb"]
    assert str(SAMPLE).encode() not in (tmp_path / "model.duckdb").read_bytes()
    monkeypatch.setenv("RMOTIF_CACHE", str(tmp_path / "cache"))
    portable = rmotif.open(tmp_path / "model.duckdb")
    assert portable.sql("SELECT count(*) AS n FROM stored_proteins").to_pylist() == [{"n": 0}]
    portable.annotate(*QUERIES, output=tmp_path / "calls.tsv")
    assert (tmp_path / "calls.tsv").read_bytes() == database.path.with_name("calls.tsv").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["proteins"], "Choose one of: calls, matrix"),
        (["--batch", "nope"], "The batches are: query, reference"),
        (["rules", "--format", "gff3"], "Unknown format"),
        (["motifs", "--batch", "query"], "--batch does not apply"),
        (["model", "-o", "{database}"], "would replace"),
        (["--format", "genbank"], "--template"),
        (["--format", "arff", "--clade", "Fungi"], "in the clade Fungi"),
    ],
)
def test_a_wrong_request_says_what_to_do(database, capsys, arguments, message):
    assert (
        main(["export", *(each.format(database=database.path) for each in arguments), "--db", str(database.path)]) == 1
    )
    assert message in capsys.readouterr().err
