import pytest

from rmotif.bundled import SAMPLE
from rmotif.errors import InputError
from tests.readers.support import HITS, INTERPROSCAN, A, B, C, fasta, hit_row, read


@pytest.mark.parametrize("format", INTERPROSCAN)
def test_every_format_gives_the_same_hits_in_either_file_order(write, format):
    proteins, hits = write(fasta(a=A, b=B)), write(INTERPROSCAN[format])
    assert read(proteins, hits).hits == read(hits, proteins).hits == HITS


@pytest.mark.parametrize("format", ["5.tsv", "protein2ipr.dat"])
@pytest.mark.parametrize("separator", ["\t", ",", ";"])
def test_hits_that_have_been_through_a_spreadsheet(write, format, separator):
    rows = [line.replace("\t90", "\t90.0").split("\t") for line in INTERPROSCAN[format].splitlines()]
    lines = ["Our hits", "", *(separator.join(f'"{cell}"' for cell in row) for row in rows), separator * 5]
    assert read(write(fasta(a=A, b=B)), write("\r\n".join(lines))).hits == HITS


@pytest.mark.parametrize("format", ["5.xml", "6.jsonl"])
def test_xml_and_json_can_stand_alone(write, format):
    found = read(write(INTERPROSCAN[format]))
    assert (found.column("protein_id", "sequence"), found.hits) == ([("a", A), ("b", B)], HITS)


def test_the_sample_hits_all_join():
    rows = [line.split("\t") for line in (SAMPLE / "query.interproscan.tsv").read_text().splitlines()]
    expected = sorted({(row[0], row[11], int(row[6]), int(row[7])) for row in rows if row[11] != "-"})
    found = read(SAMPLE / "query.faa", SAMPLE / "query.interproscan.tsv", chunk_proteins=50)
    assert (found.hits, found.notes) == (expected, [])


@pytest.mark.parametrize(("in_fasta", "in_hits"), [("sp|P12345|X_Y", "P12345"), ("P12345", "tr|P12345|X_Y")])
def test_an_accession_joins_its_long_id(write, in_fasta, in_hits):
    hits = write(f"{in_hits}\tIPR000001\tName\tPF1\t3\t9\n")
    assert read(write(fasta(**{in_fasta: A})), hits).hits == [(in_fasta, "IPR000001", 3, 9)]


def test_a_rewritten_id_joins_by_md5_and_leftovers_are_counted(write):
    found = read(write(fasta(a=A + "*", twin=A, b=B)), write(hit_row("renamed", A) + hit_row("stranger", C)))
    assert [hit[0] for hit in found.hits] == ["a", "twin"]
    assert "1 of 2 records, with 1 InterPro hits, match no protein" in found.notes[0]
    assert "'stranger'" in found.notes[0]


@pytest.mark.parametrize("scanned", [f"{A}*{B}*", f"{A}{B}", f"{A}X{B}"], ids=["kept", "removed", "as X"])
def test_stops_do_not_make_a_contradiction(write, scanned):
    assert len(read(write(fasta(a=f"{A}*{B}*")), write(hit_row("a", scanned))).hits) == 1


@pytest.mark.parametrize(
    ("hits", "message"),
    [
        (hit_row("x", C), "nothing in this file.*It has 'x', and the proteins have 'a'"),
        (hit_row("b", B) + hit_row("a", C), f"line 2: 'a' has MD5 .* but the protein 'a' has {len(A)} residues"),
        (hit_row("a", A).replace(f"\t{len(A)}\t", "\t77\t"), "'a' has length 77"),
        ("a\tIPR000001\tName\tPF1\t3\t9000\n", "a hit that ends at 9,000"),
        (hit_row("a", A) + hit_row("b", B)[:50], "line 2: InterProScan writes 11 to 15 columns"),
        (hit_row("a", A) + hit_row("b", B, start="x"), "line 2: cannot read this row"),
        (INTERPROSCAN["6.xml"].replace("protein>", "nucleotide-sequence>"), "run on nucleotides"),
    ],
    ids=["nothing joins", "MD5", "length", "position", "cut", "number", "nucleotides"],
)
def test_hits_that_do_not_fit_stop_the_run(write, hits, message):
    with pytest.raises(InputError, match=message):
        read(write(fasta(a=A, b=B)), write(hits))


def test_real_tsv_xml_and_json_of_one_run_agree(corpus):
    tsv, xml, json = (corpus / "formats" / f"interproscan5.{format}.gz" for format in ("tsv", "xml", "json"))
    rows = read(xml).rows
    assert rows[3]
    assert read(json).rows == read(json, tsv).rows == rows
