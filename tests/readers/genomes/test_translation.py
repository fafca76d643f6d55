"""A GFF3 with its genome. Biopython gives the right translations."""

import pytest
from Bio.Data import CodonTable
from Bio.Seq import Seq, reverse_complement
from hypothesis import given
from hypothesis import strategies as st

from rmotif.errors import InputError
from rmotif.readers.genomes.translation import contigs
from tests.readers.support import A, B, C, fasta, read

CODONS = {residue: codon for codon, residue in CodonTable.standard_dna_table.forward_table.items()}


def encoded(protein, start="ATG", stop="TAA", **codons):
    return start + "".join((CODONS | codons)[residue] for residue in protein[1:]) + stop


def line(start, stop, attributes, strand="+", phase=0, contig="c", kind="CDS"):
    return f"{contig}\tx\t{kind}\t{start}\t{stop}\t.\t{strand}\t{phase}\t{attributes}\n"


def genome(*genes, attributes="", contig="c"):
    """The features and the FASTA of genes that lie end to end."""
    ends = [sum(map(len, genes[:n])) for n in range(len(genes) + 1)]
    lines = [line(ends[n] + 1, ends[n + 1], f"ID={contig}{n};{attributes}", contig=contig) for n in range(len(genes))]
    return "".join(lines), fasta(**{contig: "".join(genes)})


@given(st.data(), st.text("ACGTNRacgt", min_size=120, max_size=120), st.sampled_from([1, 2, 4, 6, 11, 12]))
def test_exons_strands_phases_and_codes(tmp_path_factory, data, bases, code):
    cuts = sorted(data.draw(st.sets(st.integers(1, 9), min_size=2, max_size=6)))
    exons = [
        (12 * low + data.draw(st.integers(1, 3)), 12 * high) for low, high in zip(cuts[::2], cuts[1::2], strict=False)
    ]
    strand, phase = data.draw(st.sampled_from("+-")), data.draw(st.integers(0, 2))
    spliced = "".join(bases[start - 1 : stop] for start, stop in exons).upper()
    spliced = (reverse_complement(spliced) if strand == "-" else spliced)[phase:]
    expected = str(Seq(spliced[: len(spliced) // 3 * 3]).translate(code))
    if not phase and spliced[:3] in CodonTable.unambiguous_dna_by_id[code].start_codons:
        expected = "M" + expected[1:]
    lines = [line(*exon, f"Parent=t;transl_table={code}", strand, phase) for exon in data.draw(st.permutations(exons))]
    file = tmp_path_factory.mktemp("g") / "g.gff"
    file.write_text("".join(lines) + "##FASTA\n" + fasta(c=bases))
    assert read(file).column("sequence") == [expected.rstrip("*").translate(str.maketrans("*BZJ", "XXXX"))]


@given(st.lists(st.text("ACGT\n", max_size=30), min_size=1, max_size=4), st.integers(1, 20))
def test_contigs_are_the_same_wherever_the_text_is_parted(sequences, size):
    text = "".join(f">c{n} a > b\n{bases}\n" for n, bases in enumerate(sequences))
    found = list(contigs(text[at : at + size] for at in range(0, len(text), size)))
    assert found == [(f"c{n}", bases.replace("\n", "")) for n, bases in enumerate(sequences)]


def test_the_genome_may_be_inside_beside_or_in_files_joined_end_to_end(write):
    features, bases = genome(encoded(A, "GTG"), encoded(B, "TTG"), attributes="product=x;eC_number=1.1.1.1")
    inside = read(write(f"##gff-version 3\n{features}##FASTA\n{bases}"))
    assert inside.column("protein_id", "sequence", "description", "fragment") == [
        ("c0", A, "x", None),
        ("c1", B, "x", None),
    ]
    assert inside.rows == read(write(bases), write(features)).rows
    assert inside.rows == read(write(fasta(c0=A, c1=B)), write(features), write(bases)).rows
    both = "".join("##gff-version 3\n{}##FASTA\n{}".format(*genome(encoded(protein))) for protein in (A, C))
    assert read(write(both)).column("protein_id", "sequence") == [("c0", A), ("c0~2", C)]


@pytest.mark.parametrize("strand", "+-")
@pytest.mark.parametrize("way", ["counting on", "two lines", "two lines, marked circular"])
def test_a_gene_across_the_origin(write, way, strand):
    gene = encoded(A) if strand == "+" else reverse_complement(encoded(A))
    bases = gene[100:] + "C" * 50 + gene[:100]
    size = len(bases)
    lines = line(1, size, "ID=c;Is_circular=true", kind="region") * ("circular" in way)
    places = (
        [(size - 99, size + len(gene) - 100)] if way == "counting on" else [(1, len(gene) - 100), (size - 99, size)]
    )
    lines += "".join(line(*place, "ID=a", strand) for place in places)
    assert read(write(lines), write(fasta(c=bases))).column("sequence", "gene_start") == [(A, size - 99)]


@pytest.mark.parametrize(("mark", "first"), [("partial=00", "M"), ("partial=01", "M"), ("partial=10", "V")])
def test_a_gene_without_its_start_keeps_its_first_residue(write, mark, first):
    assert read(*map(write, genome(encoded(A, "GTG"), attributes=mark))).column("sequence") == [first + A[1:]]


def test_a_code_that_is_not_named_is_inferred_for_each_contig(write):
    proteins = [f"{protein}WKW" for protein in (A, B, C)]
    mycoplasma = genome(*(encoded(protein, W="TGA") for protein in proteins), contig="m")
    other = genome(encoded(A, stop="TGA"), encoded(B, stop="TGA"), encoded(f"{C}UK", U="TGA"))
    found = read(write(mycoplasma[0] + other[0]), write(mycoplasma[1] + other[1]))
    assert found.column("sequence") == [*proteins, A, B, f"{C}XK"]
    assert "Code 4 was taken for 3 CDS" in found.notes[0]
    stated = read(write("# Model Data: version=Prodigal;transl_table=25\n" + mycoplasma[0]), write(mycoplasma[1]))
    assert stated.column("sequence") == [protein.replace("W", "G") for protein in proteins]
    assert read(*map(write, mycoplasma), genetic_code=25).rows == stated.rows


def test_a_translation_overrules_an_id(write):
    one, other = A[:200], B[:200]
    found = read(write(fasta(c0=other, c1=C[:200])), *map(write, genome(encoded(one), encoded(other))))
    assert found.column("gene_start") == [604, None]
    assert "'c1' differs from that CDS's translation (line 2)" in found.notes[0]


def test_a_genome_that_does_not_fit_is_refused(write):
    features, bases = genome(encoded(A))
    for files, message in [
        ([features], "holds no proteins of its own"),
        ([features, bases.replace(">c", ">chr")], "line 1: this CDS is on a contig that the genome lacks, 'c'"),
        ([features, bases[:300]], "line 1: this CDS lies beyond the end of 'c'"),
        ([features, bases + genome(encoded(B))[1]], "two contigs named 'c'"),
        ([features.replace("ID=", "transl_table=99;ID="), bases], "line 1: there is no genetic code '99'"),
        ([bases], "is a nucleotide sequence"),
    ]:
        with pytest.raises(InputError, match=message):
            read(*map(write, files))


def test_prokkas_gff3_gives_prokkas_proteins(corpus):
    features, proteins = (corpus / "genomes" / f"prokka-mag.{kind}.gz" for kind in ("gff", "faa"))
    assert read(features).column("protein_id", "sequence") == read(proteins).column("protein_id", "sequence")
