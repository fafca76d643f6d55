"""Pathway Tools' .pf and funannotate's table."""

import csv

import pytest

from rmotif.readers.genomes.products import is_hypothetical, product_in
from tests.writers.rows import call, write

CALLS = [
    call("a-T1", "1.1.1.1", ec_name="alcohol dehydrogenase", description="a"),
    call("b", "1.8.4.12", ec_name="MsrB", start=1, stop=140, description="hypothetical protein"),
    call("b", "1.8.4.11", ec_name="MsrA", start=150, stop=300, description="hypothetical protein"),
    call("c", "2.7.1.-", description="hypothetical protein"),
    call("d", "2.7.1.1", description="sugar\tkinase", given_ecs=["2.7.1.2"]),
    call("e", "3.1.1.1", 0.8),
]


def test_pf_has_a_record_for_every_protein_with_ecs_after_the_function(tmp_path):
    told = write(tmp_path / "genome.pf", *CALLS)
    *records, rest = (tmp_path / "genome.pf").read_text().split("//\n")
    lines = [[tuple(line.split("\t")) for line in record.splitlines()] for record in records]
    assert rest == ""
    assert lines[0][:3] == [("ID", "a-T1"), ("NAME", "a-T1"), ("PRODUCT-TYPE", "P")]
    assert [record[3:] for record in lines] == [
        [("FUNCTION", "alcohol dehydrogenase"), ("EC", "1.1.1.1")],
        [("FUNCTION", "bifunctional MsrB/MsrA"), ("EC", "1.8.4.12"), ("EC", "1.8.4.11")],
        [("FUNCTION", "ORF")],
        [("FUNCTION", "sugar kinase"), ("EC", "2.7.1.2")],
        [("FUNCTION", "ORF")],
    ]
    assert "d: kept 2.7.1.2 (sugar kinase), not 2.7.1.1" in told


def test_funannotate_replaces_only_a_product_known_to_be_hypothetical(tmp_path):
    write(tmp_path / "annotations.txt", *CALLS, format="funannotate")
    with (tmp_path / "annotations.txt").open() as file:
        assert list(csv.reader(file, delimiter="\t")) == [
            ["a-T1", "EC_number", "1.1.1.1"],
            ["b", "EC_number", "1.8.4.12"],
            ["b", "EC_number", "1.8.4.11"],
            ["b", "product", "bifunctional MsrB/MsrA"],
            ["d", "EC_number", "2.7.1.2"],
        ]


@pytest.mark.parametrize(
    ("header", "product"),
    [
        ("# 2 # 1000 # -1 # ID=1_1;partial=00", None),
        ("Hexokinase-1 OS=Homo sapiens OX=9606 GN=HK1", "Hexokinase-1"),
        ("hypothetical protein [Bacillus subtilis]", "hypothetical protein"),
        ("[gene=thrA] [protein=aspartokinase] [location=337..2799]", "aspartokinase"),
        ("superoxide dismutase [Cu-Zn] [Bacillus subtilis]", "superoxide dismutase [Cu-Zn]"),
        ("superoxide dismutase [Mn]", "superoxide dismutase [Mn]"),
        ("pep chromosome:X1:1:1:654:1 gene:ENSG1.1 description:adenylate kinase [Source:X]", "adenylate kinase"),
        ("pep chromosome:X1:1:1:654:1 gene:ENSG1.1 transcript:ENST1.3", None),
        ("T1~~T1.p1  ORF type:complete len:218 (+),score=50.1 T1:1-654(+)", None),
        ("protein AED:0.12 eAED:0.12 QI:0|1|1", None),
        ("type=polypeptide; loc=X:join(1..9,20..90); ID=FBpp1; name=x-PA;", None),
        ('wormpep=CE1 gene=WBGene1 product="Enolase"', "Enolase"),
        ("| transcript=P.1 | gene_product=enolase, putative | location=c:1-9(+)", "enolase, putative"),
        ("TFC3 SGDID:S000000001, Chr I from 151006-147594", None),
        ("c1 100 400 + gene_type=native", None),
        ("NADH:quinone oxidoreductase [EC:1.6.5.9]", "NADH:quinone oxidoreductase [EC:1.6.5.9]"),
        (None, None),
    ],
)
def test_the_product_in_a_header(header, product):
    assert product_in("id", header) == product


def test_only_a_product_that_says_nothing_is_hypothetical():
    assert all(map(is_hypothetical, ["hypothetical protein", "conserved hypothetical protein", "Unknown protein"]))
    assert not any(map(is_hypothetical, ["hypothetical oxidoreductase", "putative kinase", "protein kinase"]))


def test_refseqs_headers_give_the_bare_product(tmp_path):
    headers = [
        "MULTISPECIES: hypothetical protein [Bacillus]",
        "hypothetical protein, partial [Bacillus subtilis]",
        "MULTISPECIES: superoxide dismutase [Mn] [Bacillus cereus group]",
    ]
    calls = [call(f"WP_{n}.1", "1.1.1.1", ec_name="ADH", description=header) for n, header in enumerate(headers)]
    write(tmp_path / "out.pf", *calls)
    functions = [line for line in (tmp_path / "out.pf").read_text().splitlines() if line.startswith("FUNCTION")]
    assert functions == ["FUNCTION\tADH", "FUNCTION\tADH", "FUNCTION\tsuperoxide dismutase [Mn]"]
