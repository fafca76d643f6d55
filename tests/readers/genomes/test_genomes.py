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
