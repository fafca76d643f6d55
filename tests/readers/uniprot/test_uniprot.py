import csv
import gzip
import json

import pytest
from Bio import SeqIO

from rmotif.bundled import SAMPLE
from rmotif.errors import InputError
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


def test_real_flat_entries_agree_with_biopython_on_whole_entries():
    with gzip.open(SAMPLE / "entries.dat.gz", "rt") as text:
        records = list(SeqIO.parse(text, "swiss"))
    found = read(SAMPLE / "entries.dat.gz")
    assert found.column("protein_id", "sequence") == [(record.id, str(record.seq)) for record in records]
    assert {site[:3] for site in found.sites if site[1] == "active"} == {
        (record.id, "active", feature.location.start + 1)
        for record in records
        for feature in record.features
        if feature.type == "ACT_SITE"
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


def test_a_damaged_entry_names_its_line(write):
    with pytest.raises(InputError, match="ID line says") as error:
        read(write(FLAT + FLAT.replace(A, A[:-1])))
    assert error.value.line == FLAT.count("\n") + 1


@pytest.mark.parametrize("name", ["2017.dat", "2025.dat", "2020.xml", "2022.xml", "2026.json"])
def test_real_releases_lose_no_entry(corpus, name):
    file = corpus / "formats" / f"uniprot-{name}.gz"
    mark = {"dat": "\nSQ   ", "xml": "<entry ", "json": '"primaryAccession"'}[name.split(".")[1]]
    assert len(read(file).proteins) == gzip.decompress(file.read_bytes()).decode().count(mark)
