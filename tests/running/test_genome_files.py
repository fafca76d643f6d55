"""Folders as Prokka, Bakta, NCBI datasets and binners lay them out."""

import gzip

import pytest

from rmotif import Progress, RmotifError
from rmotif.running.genome_files import find_genomes
from tests.running.helpers import HITS

GFF = "##gff-version 3\nc\tx\tCDS\t1\t30\t.\t+\t0\tID=a\n"
DNA = ">c\n" + "ATGGCGTACG" * 9 + "\n"
CONTENTS = {
    "protein": ">a\nMKLVINEQRSTWYHHDEFKLMP\n",
    "dna": DNA,
    "gff": GFF,
    "gff+dna": f"{GFF}##FASTA\n{DNA}",
    "hits": HITS.read_text()[:2000].rpartition("\n")[0],
    "ecs": "locus_tag\tftype\tEC_number\tproduct\na\tCDS\t1.1.1.1\tADH\n",
}
USUAL = {
    "faa": "protein",
    "fna": "dna",
    "ffn": "dna",
    "fsa": "dna",
    "gff": "gff",
    "gff3": "gff",
    "gtf": "gff",
    "tsv": "ecs",
}


def lay_out(root, *files):
    """A file is `path`, or `path:kind` where its extension does not tell what it holds."""
    for file in files:
        name, _, kind = file.partition(":")
        text = CONTENTS.get(kind or USUAL.get(name.removesuffix(".gz").rpartition(".")[2]), "something else\n").encode()
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(gzip.compress(text) if name.endswith(".gz") else text)


def found(*paths):
    return {genome.names[0]: [file.name for file in genome.files] for genome in find_genomes(paths, Progress())}


def each(stem, suffixes):
    return [f"{stem}.{suffix}" for suffix in suffixes.split()]


PROKKA = "faa gff:gff+dna gbk fna ffn fsa sqn tbl tsv txt log err"
BAKTA = "faa hypotheticals.faa hypotheticals.tsv inference.tsv gff3:gff+dna gbff embl fna ffn json tsv txt png"
NCBI = "protein.faa genomic.gff genomic.gtf genomic.gbff cds_from_genomic.fna GCF_{0}_ASM_genomic.fna report.jsonl"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            [*each("a/PROKKA_01", PROKKA), *each("b/PROKKA_01", PROKKA), *each("c/K12", PROKKA)],
            {"a": each("PROKKA_01", "faa gff"), "b": each("PROKKA_01", "faa gff"), "K12": each("K12", "faa gff")},
        ),
        (
            [*each("one", BAKTA), *each("two", BAKTA)],
            {"one": each("one", "faa gff3"), "two": each("two", "faa gff3")},
        ),
        (
            ["README.md", *(f"ncbi_dataset/data/GCF_1.1/{name}" for name in NCBI.format("1.1").split())],
            {"GCF_1.1": ["protein.faa", "genomic.gff"]},
        ),
        (
            [f"X_{name}.gz" for name in ("protein.faa", "translated_cds.faa", "genomic.gff", "genomic.fna")],
            {"X_protein": ["X_protein.faa.gz", "X_genomic.gff.gz"]},
        ),
        (
            [
                "bin.1.faa",
                "bin.10.faa",
                "bin.1.faa.tsv:hits",
                "bin.10_iprscan.tsv:hits",
                "bin.1.2.tsv:hits",
                "calls.tsv",
            ],
            {"bin.1": ["bin.1.faa", "bin.1.faa.tsv"], "bin.10": ["bin.10.faa", "bin.10_iprscan.tsv"]},
        ),
        (
            ["a.faa", "b.gff:gff+dna", "c.gff3", "c.fa:dna", "d.gbk", "e.fasta:protein", ".hidden.faa"],
            {"a": ["a.faa"], "b": ["b.gff"], "c": ["c.gff3", "c.fa"], "d": ["d.gbk"], "e": ["e.fasta"]},
        ),
        (["x/strain.faa", "x/genes.gff", "x/scan.tsv:hits"], {"strain": ["strain.faa", "genes.gff", "scan.tsv"]}),
        (["s1/out/p.faa", "s2/out/p.faa", "s1/assembly.fna"], {"s1": ["p.faa"], "s2": ["p.faa"]}),
        (
            ["s1/bin.1.faa", "s1/bin.2.faa", "s2/bin.1.faa", "s2/bin.3.faa"],
            {"s1_bin.1": ["bin.1.faa"], "bin.2": ["bin.2.faa"], "s2_bin.1": ["bin.1.faa"], "bin.3": ["bin.3.faa"]},
        ),
    ],
    ids=["Prokka", "Bakta", "datasets", "NCBI FTP", "hits", "mixed", "alone", "nested", "samples"],
)
def test_the_files_of_a_genome_make_one_batch(tmp_path, files, expected):
    lay_out(tmp_path, *files)
    assert found(tmp_path) == expected


def test_named_files_bring_what_lies_beside_them_and_no_other_genome(tmp_path):
    lay_out(tmp_path, *each("a", PROKKA), *each("b", PROKKA), "a.interproscan.tsv:hits")
    whole = {"a": ["a.faa", "a.gff", "a.interproscan.tsv"]}
    assert found(tmp_path / "a.faa") == found(tmp_path / "a.gff") == found(*tmp_path.glob("a.*")) == whole
    assert found(tmp_path / "b.gbk") == {"b": ["b.gbk"]}
    assert found(tmp_path, tmp_path / "a.faa", tmp_path) == found(tmp_path)


def test_a_loop_of_links_is_followed_once(tmp_path):
    lay_out(tmp_path, "x/a.faa")
    (tmp_path / "x/loop").symlink_to(tmp_path)
    assert found(tmp_path) == {"a": ["a.faa"]}


def test_a_folder_of_assemblies_says_to_call_genes(tmp_path):
    lay_out(tmp_path, "bin.1.fa:dna", "bin.2.fna")
    with pytest.raises(RmotifError, match="call genes"):
        found(tmp_path)
