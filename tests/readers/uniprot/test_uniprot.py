import csv
import gzip
import json
import re

import pytest
from Bio import SeqIO, SwissProt
from hypothesis import given
from hypothesis import strategies as st

from rmotif.bundled import SAMPLE
from rmotif.errors import InputError
from rmotif.readers.uniprot import flat
from rmotif.readers.uniprot.fields import SITE_KINDS
from tests.readers.support import ENTRY, FLAT, LONG_NOTE, UNIPROT, A, read

DOCUMENTS = UNIPROT | {"one.json": json.dumps(ENTRY), "mapping.json": json.dumps({"results": [{"to": ENTRY}]})}


@pytest.mark.parametrize("format", DOCUMENTS)
def test_one_entry_gives_the_same_rows_in_each_format(write, format):
    found = read(write("\ufeff" + DOCUMENTS[format]))
    assert found.column("protein_id", "sequence", "description", "taxon_id", "reviewed", "fragment") == [
        ("P00001", A, "Bifunctional test protein", 224308, True, True)
    ]
    assert [ec for _, ec in found.ecs] == ["2.1.3.3", "2.7.1.-", "3.5.1.n3", "4.2.1.11"]
    assert [site[1:] for site in found.sites] == [
        ("active", 57, 57, LONG_NOTE),
        ("active", 60, 60, None),
        ("binding", 1, 9, "Mg(2+)"),
    ]
    assert found.hits == [("P00001", "IPR006132", None, None)]
    assert found.taxonomy.lineage(224308)[-4:] == [1239, 91061, 1385, 224308]
    assert sorted(note.split(": ", 1)[1] for note in found.notes) == [
        "sites at an unknown position, left out: 1.",
        "sites on another isoform, left out: 1.",
        "sites outside their sequence, left out: 1.",
    ]


OLD_FLAT = f"""\
ID   TEST_BACSU     PRELIMINARY;      PRT;   {len(A)} AA.
AC   P00001;
DE   Test protein (EC 2.1.3.3) (Fragment).
FT   ACT_SITE     57     57       Proton donor (By similarity).
FT   NP_BIND      10     15       ATP. {{ECO:0000255|HAMAP-
FT                                Rule:MF_00001}}.
FT   METAL        20     20       Zinc; catalytic.
FT   ACT_SITE     60     60       By similarity.
SQ   SEQUENCE   {len(A)} AA;  33000 MW;  00000000 CRC32;
     {A}
//
"""
OLD_TSV = (
    "Entry\tStatus\tProtein names\tFragment\tEC number\tActive site\tNucleotide binding\tMetal binding\tSequence\n"
    "P00001\tunreviewed\tTest protein (EC 2.1.3.3) (Fragment)\tfragment\t2.1.3.3\t"
    "ACT_SITE 57 57 Proton donor. {ECO:0000250}.; ACT_SITE 60 60 {ECO:0000250}.\t"
    f"NP_BIND 10 15 ATP. {{ECO:0000255|HAMAP-Rule:MF_00001}}.\tMETAL 20 20 Zinc; catalytic.\t{A}\n"
)


@pytest.mark.parametrize("text", [OLD_FLAT, OLD_TSV], ids=["flat", "tsv"])
def test_old_releases(write, text):
    found = read(write(text))
    assert found.column("description", "reviewed", "fragment") == [("Test protein", False, True)]
    assert found.ecs == [("P00001", "2.1.3.3")]
    assert [site[1:] for site in found.sites] == [
        ("active", 57, 57, "Proton donor"),
        ("active", 60, 60, None),
        ("binding", 10, 15, "ATP"),
        ("binding", 20, 20, "Zinc; catalytic"),
    ]


@pytest.mark.parametrize("format", DOCUMENTS)
def test_names_come_from_each_format(write, format):
    changes = {
        "\nOS   ": "\nGN   Name=PIP2;1 {ECO:0000305}; Synonyms=x;\nGN   ORFNames=T_1;\nOS   ",
        "<protein>": "<name>TEST_BACSU</name><protein>",
        "</protein>": '</protein><gene><name type="ORF">T_1</name><name type="primary">PIP2;1</name></gene>',
        '"organism"': '"uniProtkbId": "TEST_BACSU", "genes": [{"geneName": {"value": "PIP2;1"}}], "organism"',
        "Entry\t": "Entry\tEntry Name\tGene Names (primary)\t",
        "P00001\t": "P00001\tTEST_BACSU\tPIP2;1; other\t",
    }
    text = DOCUMENTS[format]
    for old, new in changes.items():
        text = text.replace(old, new, 1)
    assert read(write(text)).column("description", "gene", "entry_name", "organism") == [
        ("Bifunctional test protein", "PIP2;1", "TEST_BACSU", "Bacillus subtilis (strain 168)")
    ]


def assert_agrees_with_biopython(file):
    with gzip.open(file, "rt") as text:
        records = list(SwissProt.parse(text))
    found = read(file)
    genes = [next((gene["Name"].split(" {")[0] for gene in r.gene_name if "Name" in gene), None) for r in records]
    assert found.column("protein_id", "sequence", "entry_name", "taxon_id", "gene") == [
        (record.accessions[0], record.sequence, record.entry_name, int(record.taxonomy_id[0]), gene)
        for record, gene in zip(records, genes, strict=True)
    ]
    assert {site[:4] for site in found.sites} == {
        (record.accessions[0], SITE_KINDS[feature.type], feature.location.start + 1, feature.location.end)
        for record in records
        for feature in record.features
        if feature.type in SITE_KINDS and not feature.location.ref
    }
    assert {hit[:2] for hit in found.hits} == {
        (record.accessions[0], name)
        for record in records
        for kind, name, *_ in record.cross_references
        if kind == "InterPro"
    }
    assert set(found.ecs) == {
        (record.accessions[0], number)
        for record in records
        for text in (record.description, *(text for text in record.comments if text.startswith("CATALYTIC")))
        for number in re.findall(r"EC=([\d.n-]+)", text)
    }


@pytest.mark.parametrize("piece", [2000, 1 << 20])
def test_real_flat_entries_agree_with_biopython(monkeypatch, piece):
    monkeypatch.setattr(flat, "_SIFTED_AT_ONCE", piece)
    monkeypatch.setattr(flat, "_PARSED_AT_ONCE", 4 * piece)
    assert_agrees_with_biopython(SAMPLE / "entries.dat.gz")


@pytest.mark.parametrize("release", [2017, 2025])
def test_real_flat_releases_agree_with_biopython(corpus, release):
    assert_agrees_with_biopython(corpus / "formats" / f"uniprot-{release}.dat.gz")


@pytest.mark.parametrize("release", [2020, 2022])
def test_real_xml_releases_agree_with_biopython(corpus, release):
    file = corpus / "formats" / f"uniprot-{release}.xml.gz"
    with gzip.open(file) as data:
        records = list(SeqIO.parse(data, "uniprot-xml"))
    found = read(file)
    assert found.column("protein_id", "sequence", "entry_name", "gene") == [
        (record.id, str(record.seq), record.name, record.annotations.get("gene_name_primary")) for record in records
    ]
    assert {hit[:2] for hit in found.hits} == {
        (record.id, name[-9:]) for record in records for name in record.dbxrefs if name.startswith("InterPro:")
    }


def test_the_sample_reference_agrees_with_plain_counts():
    with gzip.open(SAMPLE / "reference.tsv.gz", "rt") as text:
        rows = list(csv.DictReader(text, delimiter="\t", quoting=csv.QUOTE_NONE))
    found = read(SAMPLE / "reference.tsv.gz")
    assert found.column("protein_id", "sequence") == [(row["Entry"], row["Sequence"]) for row in rows]
    assert found.ecs == sorted((row["Entry"], row["EC number"]) for row in rows if row["EC number"])
    assert len(found.sites) == sum(row["Active site"].count("ACT_SITE") for row in rows)
    assert len(found.hits) == sum(row["InterPro"].count("IPR") for row in rows)


@pytest.mark.parametrize("format", ["dat", "xml", "json"])
def test_a_truncated_file_is_refused(write, format):
    with pytest.raises(InputError, match="copy it again"):
        read(write(UNIPROT[format][:-60]))


@pytest.mark.parametrize(
    ("damaged", "message"),
    [
        (FLAT.replace(A, A[:-1]), "ID line says"),
        (FLAT.replace("\nAC ", "\nXX "), "no AC line"),
        (FLAT.replace("EC=4.2.1.11", "EC=9.2.1.11"), "'9.2.1.11' is not an EC number"),
        (FLAT.replace("?..20", "a..20"), "'a..20' is no position"),
        (FLAT.replace("TaxID=", "TaxID=x"), "not an NCBI taxon id"),
        (FLAT.removesuffix("//\n"), "stops before its `//`"),
        ("Error encountered when streaming data.\n", "'Error encountered.*is in no entry"),
    ],
    ids=["length", "accession", "EC", "position", "taxon", "unended", "error text"],
)
@pytest.mark.parametrize("piece", [600, 1 << 20])
def test_the_first_damaged_entry_names_its_line(write, monkeypatch, damaged, message, piece):
    monkeypatch.setattr(flat, "_SIFTED_AT_ONCE", piece)
    monkeypatch.setattr(flat, "_PARSED_AT_ONCE", 4 * piece)
    with pytest.raises(InputError, match=message) as error:
        read(write(FLAT * 5 + damaged + FLAT * 2 + damaged + FLAT))
    assert error.value.line == 5 * FLAT.count("\n") + 1


@given(st.integers(60, len(FLAT) - 3))
def test_a_flat_file_that_is_cut_anywhere_is_refused(tmp_path_factory, size):
    file = tmp_path_factory.getbasetemp() / "cut.dat"
    file.write_text(FLAT + FLAT[:size])
    with pytest.raises(InputError, match="copy it again"):
        read(file)


@pytest.mark.parametrize(
    ("format", "old", "new"), [("xml", "accession>", "other>"), ("json", '"sequence": {', '"x": {')]
)
def test_an_entry_that_lacks_a_part_is_named(write, format, old, new):
    with pytest.raises(InputError, match=r"line 3: cannot read record number 1: '(accession|sequence)' is missing"):
        read(write(UNIPROT[format].replace(old, new)))


def test_inactive_json_entries_are_left_out_and_counted(write):
    inactive = {"primaryAccession": "P00002", "inactiveReason": {"inactiveReasonType": "DELETED"}}
    found = read(write(json.dumps({"results": [inactive, ENTRY]})))
    assert found.column("protein_id", "taxon_id") == [("P00001", 224308)]
    assert any(note.endswith("obsolete entries, left out: 1.") for note in found.notes)


@pytest.mark.parametrize("name", ["2017.dat", "2025.dat", "2020.xml", "2022.xml", "2026.json"])
def test_real_releases_lose_no_entry(corpus, name):
    file = corpus / "formats" / f"uniprot-{name}.gz"
    mark = {"dat": "\nSQ   ", "xml": "<entry ", "json": '"primaryAccession"'}[name.split(".")[1]]
    assert len(read(file).proteins) == gzip.decompress(file.read_bytes()).decode().count(mark)
