"""GenBank, EMBL and GFF3 output, read back with Biopython and gffutils."""

import difflib
import gzip

import gffutils
import pytest
from Bio import SeqIO
from Bio.Seq import Seq
from Bio.SeqFeature import SeqFeature, SimpleLocation
from Bio.SeqRecord import SeqRecord

from rmotif.errors import RmotifError
from rmotif.version import __version__
from tests.writers.rows import call, write

LONG_NAME = 'N-acetyl-gamma-glutamyl-phosphate reductase (NADP(+)); a 2,3-"quoted" name=100% too long for a line'

# Id: its product and EC numbers in the user's file, the calls, and then the product and EC numbers expected.
GENES = {
    "gains": ("dehydrogenase", [], [("1.1.1.1", 0.9)], "dehydrogenase", ["1.1.1.1"]),
    "unsure": ("dehydrogenase", [], [("1.1.1.1", 0.89)], "dehydrogenase", []),
    "partial": ("kinase", [], [("2.7.1.-", 0.95)], "kinase", ["2.7.1.-"]),
    "named": ("hypothetical protein", [], [("1.2.1.38", 0.95)], LONG_NAME, ["1.2.1.38"]),
    "nameless": ("Hypothetical protein", [], [("7.1.1.2", 0.95)], "translocase", ["7.1.1.2"]),
    "no_product": (None, [], [("1.1.1.1", 0.95)], "alcohol dehydrogenase", ["1.1.1.1"]),
    "left_alone": ("hypothetical protein", [], [("2.7.1.-", 0.99)], "hypothetical protein", []),
    "agrees": ("dehydrogenase", ["1.1.1.1"], [("1.1.1.1", 0.99)], "dehydrogenase", ["1.1.1.1"]),
    "refined": ("dehydrogenase", ["1.1.1.-"], [("1.1.1.1", 0.99)], "dehydrogenase", ["1.1.1.-", "1.1.1.1"]),
    "conflict": ("dehydrogenase", ["1.1.1.10"], [("1.1.1.1", 0.99)], "dehydrogenase", ["1.1.1.10"]),
    "fusion": ("reductase", [], [("1.8.4.12", 0.99), ("1.8.4.11", 0.98)], "reductase", ["1.8.4.12", "1.8.4.11"]),
    "uncalled": ("porin", [], [], "porin", []),
}
NAMES = {"1.1.1.1": "alcohol dehydrogenase", "1.2.1.38": LONG_NAME}
CALLS = [
    call(name, ec, confidence, ec_name=NAMES.get(ec), product=NAMES.get(ec, "translocase"))
    for name, (_, _, calls, _, _) in GENES.items()
    for ec, confidence in calls or [(None, None)]
]
EXPECTED = {name: ([product], ecs) for name, (*_, product, ecs) in GENES.items()}


def translation(number):
    return "MKLVE" * 15 + "W" * number


def flat_file(path, format="genbank"):
    record = SeqRecord(
        Seq("ACGT" * 1000), "contig1", "contig1", "A made-up genome", annotations={"molecule_type": "DNA"}
    )
    for number, (name, (product, ecs, *_)) in enumerate(GENES.items()):
        place = SimpleLocation(300 * number, 300 * number + 240, 1 if number % 2 else -1)
        qualifiers = {"locus_tag": [name], "note": ["x" * 51 + " /product=only the text of a note"], "EC_number": ecs}
        qualifiers |= {"product": [product] if product else [], "translation": [translation(number)]}
        record.features += [
            SeqFeature(place, "gene", qualifiers={"locus_tag": [name]}),
            SeqFeature(place, "CDS", qualifiers={key: values for key, values in qualifiers.items() if values}),
        ]
    record.features.append(SeqFeature(SimpleLocation(3700, 3790), "CDS", qualifiers={"pseudo": [None]}))
    SeqIO.write(record, path, format)
    return path


def read_flat_file(path, format="genbank"):
    coding = [cds.qualifiers for record in SeqIO.parse(path, format) for cds in record.features if cds.type == "CDS"]
    return {
        cds["locus_tag"][0]: (cds.get("product"), cds.get("EC_number", [])) for cds in coding if "pseudo" not in cds
    }


def gff3_file(path, *features):
    lines = [f"contig1\tcaller\t{kind}\t{at}\t{at + 89}\t.\t+\t0\t{column}\n" for kind, at, column in features]
    path.write_text("##gff-version 3\n" + "".join(lines) + "##FASTA\n>contig1\nACGT\n")
    return path


def read_gff3(path):
    return [
        (feature.attributes.get("product"), feature.attributes.get("ec_number", []))
        for feature in gffutils.DataIterator(str(path))
    ]


def removed_lines(before, after):
    changes = difflib.diff_bytes(difflib.unified_diff, before.splitlines(True), after.splitlines(True), n=0)
    return [line[1:] for line in list(changes)[2:] if line.startswith(b"-")]


@pytest.mark.parametrize("format", ["genbank", "embl"])
def test_a_flat_file_gains_confident_calls(tmp_path, format):
    genome = flat_file(tmp_path / "genome", format)
    told = write(tmp_path / "out", *CALLS, format=format, inputs=[genome])
    assert read_flat_file(tmp_path / "out", format) == EXPECTED
    assert "conflict: kept 1.1.1.10 (dehydrogenase), not 1.1.1.1 (alcohol dehydrogenase) at 0.99" in told
    assert max(map(len, (tmp_path / "out").read_text().splitlines())) <= 80


def test_all_other_bytes_are_kept(tmp_path):
    original = flat_file(tmp_path / "plain").read_bytes().replace(b"made-up", b"caf\xe9").replace(b"\n", b"\r\n")
    (tmp_path / "genome.gz").write_bytes(gzip.compress(original))
    write(tmp_path / "out.gbk", *CALLS, inputs=[tmp_path / "genome.gz"])
    written = (tmp_path / "out.gbk").read_bytes()
    assert [line.strip().lower() for line in removed_lines(original, written)] == [
        b'/product="hypothetical protein"'
    ] * 2
    assert written.count(b"\n") == written.count(b"\r\n")


def test_annotating_the_output_again_changes_nothing(tmp_path):
    write(tmp_path / "once.gbk", *CALLS, inputs=[flat_file(tmp_path / "genome")])
    write(tmp_path / "twice.gbk", *CALLS, inputs=[tmp_path / "once.gbk"])
    assert (tmp_path / "twice.gbk").read_bytes() == (tmp_path / "once.gbk").read_bytes()


def test_min_confidence_replaces_the_default(tmp_path):
    write(tmp_path / "out.gbk", *CALLS, inputs=[flat_file(tmp_path / "genome")], min_confidence=0.5)
    assert read_flat_file(tmp_path / "out.gbk")["unsure"] == (["dehydrogenase"], ["1.1.1.1"])


def test_a_cds_is_found_by_its_translation(tmp_path):
    write(tmp_path / "out.gbk", call("WP_1.1", "1.1.1.1", sequence=translation(0)), template=flat_file(tmp_path / "g"))
    assert read_flat_file(tmp_path / "out.gbk")["gains"] == (["dehydrogenase"], ["1.1.1.1"])


def test_another_genome_with_the_same_locus_tags_is_refused(tmp_path):
    with pytest.raises(RmotifError, match="does not have the genes that were annotated"):
        write(tmp_path / "out.gbk", call("gains", "1.1.1.1", sequence="MSTN"), template=flat_file(tmp_path / "g"))
    assert not (tmp_path / "out.gbk").exists()


def test_a_template_in_another_format_is_refused(tmp_path):
    with pytest.raises(RmotifError, match="is GenBank"):
        write(tmp_path / "out.gff3", *CALLS, template=flat_file(tmp_path / "genome"))


def test_a_gff3_gains_confident_calls(tmp_path):
    features = []
    for number, (name, (product, ecs, *_)) in enumerate(GENES.items()):
        column = f"ID={name}" + (f";ec_number={ecs[0]}" if ecs else "") + (f";product={product}" if product else "")
        features.append(("CDS", 100 * number + 1, column))
    genome = gff3_file(tmp_path / "genome.gff", *features)
    write(tmp_path / "out.gff3", *CALLS, inputs=[genome])
    assert read_gff3(tmp_path / "out.gff3") == list(EXPECTED.values())
    changed = removed_lines(genome.read_bytes(), (tmp_path / "out.gff3").read_bytes())
    assert len(changed) == sum(before[1] != before[4] for before in GENES.values())


@pytest.mark.parametrize("own", ["eC_number=2.7.1.1", "Dbxref=SO:0001217,EC:2.7.1.1"])
def test_prokkas_and_baktas_own_numbers_are_kept(tmp_path, own):
    genome = gff3_file(tmp_path / "genome.gff", ("CDS", 1, f"ID=a;{own};product=hexokinase"))
    told = write(tmp_path / "out.gff3", call("a", "1.1.1.1"), inputs=[genome])
    assert (tmp_path / "out.gff3").read_bytes() == genome.read_bytes()
    assert "a: kept 2.7.1.1 (hexokinase), not 1.1.1.1" in told


def test_prodigals_id_links_a_protein_only_to_the_same_place(tmp_path):
    genome = gff3_file(tmp_path / "g.gff", ("CDS", 1, "ID=1_1;partial=00;"), ("CDS", 101, "ID=1_2;partial=00;"))
    renamed = call("renamed_2", "1.1.1.1", ec_name="ADH", description="# 101 # 190 # 1 # ID=1_2;partial=00")
    renamed |= {"contig": "mag7_contig1", "gene_start": 101, "gene_stop": 190, "strand": 1}
    write(tmp_path / "out.gff", renamed, template=genome)
    assert "ID=1_2;partial=00;product=ADH;ec_number=1.1.1.1;inference=" in (tmp_path / "out.gff").read_text()
    for elsewhere in ({"gene_start": 7, "gene_stop": 96}, {"contig": "contig2"}, {"strand": -1}):
        with pytest.raises(RmotifError, match="does not have the genes"):
            write(tmp_path / "out.gff", renamed | elsewhere, template=genome)


@pytest.mark.parametrize(
    ("product", "expected"),
    [
        ("Adh1p", [(["Adh1p"], []), (None, ["1.1.1.1"]), (None, ["1.1.1.1"])]),
        ("hypothetical protein", [(["ADH"], []), (["ADH"], ["1.1.1.1"]), (["ADH"], ["1.1.1.1"])]),
    ],
)
def test_a_spliced_gene_has_its_product_on_the_transcript(tmp_path, product, expected):
    exons = [("CDS", start, "ID=g-T1.cds;Parent=g-T1") for start in (1, 201)]
    genome = gff3_file(tmp_path / "g.gff", ("mRNA", 1, f"ID=g-T1;product={product}"), *exons)
    write(tmp_path / "out.gff", call("g-T1", "1.1.1.1", ec_name="ADH"), template=genome)
    assert read_gff3(tmp_path / "out.gff") == expected


def test_copies_of_a_gene_with_one_protein_are_judged_each_by_its_own_product(tmp_path):
    products = ["hypothetical protein", "our dehydrogenase", "hypothetical protein"]
    copies = [
        ("CDS", 100 * copy + 1, f"ID=cds-WP_1.1-{copy};Parent=gene-{copy};product={product};protein_id=WP_1.1")
        for copy, product in enumerate(products)
    ]
    genome = gff3_file(tmp_path / "g.gff", *copies)
    write(tmp_path / "out.gff", call("WP_1.1", "1.1.1.1", ec_name="ADH"), template=genome)
    assert read_gff3(tmp_path / "out.gff") == [([name], ["1.1.1.1"]) for name in ("ADH", "our dehydrogenase", "ADH")]


def test_added_numbers_say_where_they_came_from(tmp_path):
    calls = [call("gains", "1.1.1.1", nearest_id="P00330"), call("partial", "2.7.1.-", nearest_id="ours_1")]
    write(tmp_path / "out.gbk", *calls, template=flat_file(tmp_path / "g"))
    features = SeqIO.read(tmp_path / "out.gbk", "genbank").features
    own = f"DESCRIPTION:profile:rmotif:{__version__}"
    assert [feature.qualifiers["inference"] for feature in features if "inference" in feature.qualifiers] == [
        [own, "DESCRIPTION:similar to AA sequence:UniProtKB:P00330"],
        [own],
    ]


def test_prokkas_and_baktas_attributes_are_extended_and_not_doubled(tmp_path):
    column = "ID=a;Name=hypothetical protein;eC_number=1.1.1.-;inference=x:1;product=hypothetical protein"
    write(
        tmp_path / "out.gff",
        call("a", "1.1.1.1", ec_name="ADH"),
        template=gff3_file(tmp_path / "g", ("CDS", 1, column)),
    )
    [feature] = gffutils.DataIterator(str(tmp_path / "out.gff"))
    assert dict(feature.attributes) == {
        "ID": ["a"],
        "Name": ["ADH"],
        "eC_number": ["1.1.1.-", "1.1.1.1"],
        "inference": ["x:1", f"DESCRIPTION:profile:rmotif:{__version__}"],
        "product": ["ADH"],
    }


@pytest.mark.parametrize("own", ["pseudo=true", "ec_number=5.3.1.1, stray", "Name=Alcohol dehydrogenase (EC 1.1.1.1)"])
def test_a_cds_that_is_left_as_it_is(tmp_path, own):
    genome = gff3_file(tmp_path / "g", ("CDS", 1, f"ID=a;{own}"))
    write(tmp_path / "out.gff", call("a", "1.1.1.1", ec_name="ADH"), template=genome)
    assert (tmp_path / "out.gff").read_bytes() == genome.read_bytes()


def test_conflicts_are_a_count_and_a_table_that_goes_when_they_do(tmp_path):
    genome = gff3_file(tmp_path / "g", *(("CDS", n + 1, f"ID=p{n};product=ours;ec_number=2.7.1.1") for n in range(40)))
    output, table = tmp_path / "out.gff", tmp_path / "out.gff.conflicts.tsv"
    told = write(output, *(call(f"p{n}", "1.1.1.1", ec_name="ADH") for n in range(40)), template=genome)
    assert f"your own EC numbers: 40. They are in {table}." in told
    assert len(told.splitlines()) < 10
    assert table.read_text().splitlines()[1:] == [f"p{n}\t2.7.1.1\tours\t1.1.1.1\tADH\t0.95\t" for n in range(40)]
    write(output, call("p0", "2.7.1.1"), template=genome)
    assert not table.exists()
    table.write_text("my notes")
    write(output, call("p0", "1.1.1.1"), template=genome)
    assert table.read_text() == "my notes"


@pytest.mark.parametrize(
    ("second", "product"),
    [
        ({"start": 150, "stop": 300}, "bifunctional synthase/isomerase"),
        ({"start": 20, "stop": 160}, "synthase"),
        ({"start": 150, "stop": 300, "confidence": 0.5}, "synthase"),
        ({"start": 150, "stop": 300, "product": "synthase"}, "synthase"),
        ({"start": 150, "stop": 300, "product": "bifunctional protein TrpCF"}, "bifunctional protein TrpCF"),
    ],
    ids=["a fusion", "overlapping", "doubtful", "one name", "a name for both"],
)
def test_only_separate_activities_make_a_protein_bifunctional(tmp_path, second, product):
    calls = (
        call("a", "4.1.1.48", ec_name="synthase", start=1, stop=140),
        call("a", "5.3.1.24", ec_name="isomerase") | second,
    )
    write(tmp_path / "out.gff", *calls, template=gff3_file(tmp_path / "g", ("CDS", 1, "ID=a")))
    assert read_gff3(tmp_path / "out.gff")[0][0] == [product]
