import io
import tarfile
import zipfile

import pytest

from rmotif.errors import InputError
from tests.readers.support import A, B, C, fasta, genome, read

GENE = ("contig", "gene_start", "gene_stop", "strand", "fragment")


@pytest.mark.parametrize("format", ["genbank", "embl"])
def test_coding_sequences_with_their_places(write, format):
    found = read(write(genome(format)))
    assert found.column("protein_id", "sequence", "taxon_id", *GENE) == [
        ("T_1", A, 999001, "XX000001.1", 10, 900, 1, False),
        ("T_2", B, 999001, "XX000001.1", 1001, 2000, -1, False),
        ("XP_2.1", B[:-9], 999001, "XX000001.1", 1001, 2000, -1, False),
        ("XX000001.1_3001_3900", C, 999001, "XX000001.1", 3001, 3900, 1, True),
    ]
    assert found.ecs == [("T_1", "2.1.3.3"), ("T_1", "2.7.1.-")]
    assert found.taxonomy.lineage(999001)[-3:] == [91061, 1385, 999001]
    assert found.notes[0].endswith("pseudogenes and other CDS without a translation, left out: 1.")


def test_a_genome_without_a_taxon_id_gets_its_nearest_known_clade(write):
    found = read(write(genome("genbank", ["Bacteria", "Firmicutes", "Novelia"], taxon="other:1")))
    assert set(found.column("taxon_id")) == {1239}


@pytest.mark.parametrize("format", ["genbank", "embl"])
def test_bad_genomes_name_their_line(write, format):
    text = genome(format)
    with pytest.raises(InputError, match="line 1: this record ends before its `//`"):
        read(write(text[:-500]))
    with pytest.raises(InputError, match=r"'2\.1\.-\.3' is not an EC number") as error:
        read(write(text.replace("2.1.3.3", "2.1.-.3")), strict=True)
    assert error.value.line == text[: text.index(" CDS ")].count("\n") + 1
    with pytest.raises(InputError, match="holds no proteins"):
        read(write(text.replace("/translation", "/note")))


def gff(*lines):
    return "##gff-version 3\n" + "".join(f"c1\ttool\t{line}\n" for line in lines)


@pytest.mark.parametrize(
    ("header", "attributes"),
    [
        ("c1_7", "ID=1_7;partial=00;start_type=ATG;"),
        ("mag2_c1_7 # 10 # 900 # -1 # ID=1_7;partial=00", "ID=1_7;partial=00"),
        ("ABC_0001 a product", "ID=ABC_0001;eC_number=2.1.3.3;locus_tag=ABC_0001"),
        ("ABC_0001", "ID=x;locus_tag=ABC_0001;product=a%2C b;Dbxref=SO:0001217,EC:2.1.3.3"),
        ("WP_1.1", "ID=cds-WP_1.1;Parent=gene-A;locus_tag=A;protein_id=WP_1.1"),
    ],
    ids=["Prodigal", "Prodigal by ID", "Prokka", "Bakta", "NCBI"],
)
def test_a_gff3_joins_its_proteins(write, header, attributes):
    features = gff("gene\t10\t900\t.\t-\t.\tID=g", f"CDS\t10\t900\t.\t-\t0\t{attributes}") + "##FASTA\n>c1\nACGT\n"
    found = read(write(f">{header}\n{(A * 2)[:296]}\n"), write(features))
    assert [gene[1:] for gene in found.column(*GENE)] == [(10, 900, -1, False if "partial" in attributes else None)]
    assert [ec for _, ec in found.ecs] == ["2.1.3.3"] * ("2.1.3.3" in attributes)
    assert found.notes == []


def test_exons_are_one_gene_and_pseudogenes_are_counted(write):
    features = gff(
        "CDS\t10\t90\t.\t+\t0\tID=t1.cds;Parent=t1;start_range=.,10",
        "CDS\t200\t900\t.\t+\t0\tID=t1.cds;Parent=t1",
        "CDS\t950\t990\t.\t+\t0\tID=t2;pseudo=True",
    )
    found = read(write(fasta(t1=A[:260])), write(features))
    assert found.column(*GENE) == [("c1", 10, 900, 1, True)]
    assert found.notes[0].endswith("pseudogenes, left out: 1.")


def record(*features, name="c1", unit="bp", rest=""):
    """Each feature is its key and location, then its qualifiers."""
    lines = [f"LOCUS       {name}  3000 {unit}    DNA     circular", "FEATURES             Location/Qualifiers"]
    for first, *qualifiers in features:
        lines += ["     {:16}{}".format(*first.split()), *(f"{'':21}/{qualifier}" for qualifier in qualifiers)]
    return "\n".join([*lines, "ORIGIN", rest, "//\n"])


def coding(sequence, *qualifiers, at="1..900"):
    return f"CDS {at}", *qualifiers, f'translation="{sequence}"'


def test_every_cds_gets_an_id_of_its_own_and_a_real_id_is_never_taken(write):
    first = record(coding(A, 'locus_tag="T"'), coding(B, 'locus_tag="T"'), coding(C, 'locus_tag="T_2"'), coding(A))
    second = record(coding(C, 'locus_tag="T"'), coding(B))
    assert read(write(first + second)).column("protein_id", "sequence") == [
        ("T", A),
        ("T~2", B),
        ("T_2", C),
        ("c1_1_900", A),
        ("T~3", C),
        ("c1_1_900~2", B),
    ]
    assert read(write(second + second)).column("protein_id") == ["T", "c1_1_900"]


def test_funannotates_and_rasts_proteins_have_the_ids_of_their_other_files(write):
    isoforms = [coding(s, 'locus_tag="F_1"', f'protein_id="ncbi:F_1-T{n}"') for n, s in ((1, A), (2, B))]
    found = read(write(record(*isoforms, coding(C, 'db_xref="SEED:fig|9.1.peg.1"'))))
    assert found.column("protein_id") == ["F_1-T1", "F_1-T2", "fig|9.1.peg.1"]


@pytest.mark.parametrize(
    ("location", "place"),
    [
        ("2900..100", (2900, 100, 1, False)),
        ("join(2900..3000,1..100)", (2900, 100, 1, False)),
        ("complement(join(2900..3000,1..100))", (2900, 100, -1, False)),
        ("join(complement(1..100),complement(2900..3000))", (2900, 100, -1, False)),
        ("complement(join(<10..20,X1.1:5..9,40..90))", (10, 90, -1, True)),
    ],
)
def test_locations(write, location, place):
    assert read(write(record(coding(A, at=location)))).column(*GENE[1:]) == [place]


def test_a_pseudogene_is_left_out_even_with_a_translation(write):
    found = read(write(record(coding(A, "pseudo"), coding(B, 'pseudogene="unitary"'), coding(C))))
    assert found.column("sequence") == [C]
    assert found.notes[0].endswith("left out: 2.")


def test_genpept(write):
    features = [("Protein <1..300", 'product="kinase"', 'EC_number="2.7.4.3"'), ("CDS 1..300", 'gene="adk"')]
    found = read(write(record(*features, name="XP_1", unit="aa", rest=f"        1 {A.lower()}")))
    assert found.column("protein_id", "sequence", "description", "gene", "fragment") == [
        ("XP_1", A, "kinase", "adk", True)
    ]
    assert found.ecs == [("XP_1", "2.7.4.3")]


@pytest.mark.parametrize(
    ("qualifier", "ecs"),
    [
        ('EC_number="1.1.2.n"', ["1.1.2.-"]),
        ('product="Phosphoglycerate kinase (EC 2.7.2.3) / Enolase (EC 4.2.1.11)"', ["2.7.2.3", "4.2.1.11"]),
        ('note="K1 [EC:1.1.1.1 1.1.1.2]"', ["1.1.1.1", "1.1.1.2"]),
        ('note="SEC 1.1.1.1 of version 2.1.3.3"', []),
    ],
)
def test_own_numbers_in_a_flat_file(write, qualifier, ecs):
    assert [ec for _, ec in read(write(record(coding(A, qualifier)))).ecs] == ecs


@pytest.mark.parametrize("kind", ["CDS", "mRNA", "gene"])
@pytest.mark.parametrize(
    "own",
    [
        "EC_number=2.7.2.3",
        "em_EC=2.7.2.3",
        "ec=EC:2.7.2.3",
        "Name=Phosphoglycerate kinase (EC 2.7.2.3)",
        "Ontology_term=GO:0004618,KEGG_ENZYME:2.7.2.3",
        "Dbxref=EC:2.7.2.3",
    ],
)
def test_own_numbers_in_a_gff3(write, kind, own):
    columns = {"gene": "ID=g", "mRNA": "ID=t;Parent=g", "CDS": "Parent=t"}
    lines = [
        f"{key}\t1\t{3 * len(A)}\t.\t+\t0\t{column}" + f";{own}" * (key == kind) for key, column in columns.items()
    ]
    assert read(write(fasta(t=A)), write(gff(*lines))).ecs == [("t", "2.7.2.3")]


def test_a_malformed_number_is_a_warning_except_in_training_data(write):
    files = write(fasta(a=A)), write(gff(f"CDS\t1\t{3 * len(A)}\t.\t+\t0\tID=a;ec_number=5.3.1.1, stray words)"))
    found = read(*files)
    assert found.ecs == [("a", "5.3.1.1")]
    assert found.notes[0].startswith(f"Warning: {files[1]}, line 2: 'stray' is not an EC number")
    with pytest.raises(InputError, match="line 2: 'stray' is not an EC number"):
        read(*files, strict=True)


@pytest.mark.parametrize(
    ("header", "attributes", "fragment"),
    [
        ("", "", None),
        ("", "partial=00", False),
        ("", "partial=01", True),
        ("", "partial=true;end_range=900,.", True),
        ("", "tag=basic,cds_end_NF", True),
        ("kinase (Fragment)", "partial=00", True),
        ("[partial=5']", "", True),
        ("ORF type:3prime_partial len:99", "", True),
        ("ORF type:complete len:99", "", False),
    ],
)
def test_fragment_marks(write, header, attributes, fragment):
    found = read(write(f">a {header}\n{A}\n"), write(gff(f"CDS\t1\t{3 * len(A)}\t.\t1\t0\tID=a;{attributes}")))
    assert found.column("fragment") == [fragment]


def test_gffreads_dot_is_a_stop_and_an_alignments_is_a_gap(write):
    found = read(write(fasta(a=f"{A}.{B}.", b=f"{A}*{B}*", c=f"{A}-.{B}")))
    assert found.column("sequence") == [f"{A}X{B}", f"{A}X{B}", A + B]
    assert found.proteins[0]["note"] == found.proteins[1]["note"] is not None


def test_archives_are_named(write):
    tar, archive = io.BytesIO(), io.BytesIO()
    with tarfile.open(fileobj=tar, mode="w:gz") as file:
        file.add(write(genome("genbank")), "genome.gbk")
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr("ncbi_dataset/protein.faa", fasta(a=A))
    for kind, content in (("tar", tar), ("zip", archive)):
        with pytest.raises(InputError, match=f"this is a {kind} archive. Unpack it"):
            read(write(content.getvalue()))
