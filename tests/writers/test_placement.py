"""From a provider's pair of files, through the readers' join and the writer's, to numbers on the right lines."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rmotif.errors import InputError
from tests.readers.genomes.providers import PROVIDERS, gene
from tests.readers.genomes.test_translation import encoded, genome
from tests.readers.support import A, B, read
from tests.writers.rows import call, write

OF_THE_PROTEIN = ("description", "sequence", "contig", "gene_start", "gene_stop", "strand")


def protein(number, length=99):
    return (A[number:] + B)[:length]


def annotated(folder, records, lines, ecs, join=True):
    """The EC numbers of each line, and all that the user was told. `ecs` has the call of each record, or None."""
    fasta, features, output = folder / "p.faa", folder / "genes", folder / "out"
    fasta.write_text("".join(f">{header}\n{sequence}\n" for header, sequence in records))
    features.write_text("".join(lines))
    found = read(fasta, *[features] * join)
    calls = [
        call(row["protein_id"], ec, ec_name="enzyme", **{name: row[name] for name in OF_THE_PROTEIN})
        for row, ec in zip(found.proteins, ecs, strict=True)
    ]
    is_gtf = not re.search(r"\tCDS\t.*\t\w+=", "".join(lines))
    told = write(output, *calls, format="gtf" if is_gtf else "gff3", template=features)
    written = output.read_text().splitlines()
    return [re.findall(r'ec_number[= "]+([\d.,]+)', line) for line in written], "\n".join([*found.notes, told])


def cds(start, residues, attributes, contig="c", kind="CDS"):
    return f"{contig}\tx\t{kind}\t{start}\t{start + 3 * residues - 1}\t.\t+\t0\t{attributes}\n"


@pytest.mark.parametrize("join", [True, False], ids=["given", "as a template"])
@pytest.mark.parametrize("provider", PROVIDERS)
def test_genes_of_one_length_each_get_their_own_number(tmp_path, provider, join):
    genes, ecs = [gene(provider, n, 99) for n in (1, 2, 3)], ["1.1.1.1", None, "1.1.1.3"]
    records = [(header, protein(n)) for n, (header, _) in enumerate(genes)]
    found, told = annotated(tmp_path, records, [line for _, lines in genes for line in lines], ecs, join)
    expected = [
        [ec] * ("\tCDS\t" in line and bool(ec)) for (_, lines), ec in zip(genes, ecs, strict=True) for line in lines
    ]
    assert found == expected
    assert "no CDS" not in told
    assert "a product name to 2" in told


CONTIGS = st.lists(st.sampled_from(["1", "2", "3", "2_1", "k_1", "1_1"]), min_size=1, max_size=4, unique=True)


@given(st.data(), CONTIGS)
def test_prodigals_numbers_land_on_their_own_cds(tmp_path_factory, data, contigs):
    """Runs are joined end to end, so ids recur; places and lengths recur too; some proteins are missing."""
    genes, lines, number = [], [], 0
    for contig in contigs:
        number = 1 if data.draw(st.booleans()) else number + 1
        for n in range(1, data.draw(st.integers(1, 3)) + 1):
            lines.append(cds(400 * n, 100, f"ID={number}_{n};partial=00;", contig))
            header = f"{contig}_{n} # {400 * n} # {400 * n + 299} # 1 # ID={number}_{n};partial=00"
            genes.append((header, protein(len(genes)), data.draw(st.sampled_from([None, f"1.1.1.{len(lines)}"]))))
    kept = data.draw(st.lists(st.sampled_from(range(len(genes))), min_size=1, unique=True))
    order = data.draw(st.permutations(range(len(genes))))
    records, ecs = [genes[n][:2] for n in kept], [genes[n][2] for n in kept]
    found, _ = annotated(tmp_path_factory.mktemp("p"), records, [lines[n] for n in order], ecs)
    assert found == [[genes[n][2]] if n in kept and genes[n][2] else [] for n in order]


@given(st.data(), st.lists(st.integers(1, 3), min_size=1, max_size=3))
def test_an_isoform_never_takes_its_siblings_number(tmp_path_factory, data, isoforms):
    """They share a locus tag and a first exon, and may be of one length."""
    features, records, ecs = [], [], []
    for g, count in enumerate(isoforms):
        own = [data.draw(st.sampled_from([None, f"1.1.{g + 1}.1", f"1.1.{g + 1}.2"])) for _ in range(count)]
        parents = ",".join(f"G{g}.{t}" for t in range(count))
        features.append(
            (cds(5000 * g + 1, 20, f"Parent={parents};locus_tag=G{g}"), own[0] if len({*own}) == 1 else None)
        )
        for t, ec in enumerate(own):
            length = data.draw(st.sampled_from([60, 80]))
            features.append((cds(5000 * g + 1, 900, f"ID=G{g}.{t};Parent=G{g}", kind="mRNA"), None))
            features.append((cds(5000 * g + 500 * (t + 1), length, f"Parent=G{g}.{t};locus_tag=G{g}"), ec))
            records.append((f"G{g}.{t} gene=G{g}", protein(len(records), length + 19)))
            ecs.append(ec)
    features = data.draw(st.permutations(features))
    found, _ = annotated(tmp_path_factory.mktemp("i"), records, [line for line, _ in features], ecs)
    assert found == [[ec] if ec else [] for _, ec in features]


def test_what_is_ambiguous_or_contradicted_is_told_and_not_guessed(tmp_path):
    lines = [
        cds(1, 100, "ID=good"),
        cds(1, 100, "ID=twice", "d"),
        cds(1, 100, "ID=twice", "e"),
        cds(901, 70, "ID=short"),
    ]
    records = [(name, protein(n)) for n, name in enumerate(["good", "twice", "short", "absent"])]
    found, told = annotated(tmp_path, records, lines, ["1.1.1.1"] * 4)
    assert found == [["1.1.1.1"], [], [], []]
    assert "'twice' fits those on lines 2 and 3" in told
    assert "'short' has 99 residues, and that CDS 70 codons (line 4)" in told
    assert "3 proteins with calls have no CDS of their own" in told


def test_an_isoform_that_the_file_lacks_does_not_take_its_siblings_cds(tmp_path):
    lines = [cds(1, 100, "ID=G.1;Parent=G", kind="mRNA"), cds(1, 100, "Parent=G.1")]
    for records in (
        [("G.2 gene=G", protein(0)), ("G.1 gene=G", protein(1))],
        [("G.2", protein(0)), ("x|G.1", protein(1))],
    ):
        assert annotated(tmp_path, records, lines, ["1.1.1.1", None])[0] == [[], []]
    lines.append(cds(901, 100, "ID=other"))
    assert (
        annotated(tmp_path, [("G.2 gene=G", protein(0)), ("other", protein(1))], lines, ["1.1.1.1", None])[0]
        == [[]] * 3
    )


def test_another_runs_proteins_under_the_same_ids_are_refused(tmp_path):
    lines = [cds(1000 * n + 1, 50 + 5 * n, f"ID=PROKKA_{n}") for n in range(20)]
    with pytest.raises(InputError, match=r"most of this file .* does not fit the proteins"):
        annotated(tmp_path, [(f"PROKKA_{n}", protein(n)) for n in range(20)], lines, ["1.1.1.1"] * 20)


def test_a_cds_with_no_line_of_its_own_is_annotated_on_its_transcript(tmp_path):
    lines = [cds(1, 500, f"ID={name}", kind="mRNA") for name in "ab"]
    lines += [cds(1, 100, "Parent=a,b"), cds(601, 50, "Parent=b")]
    found, _ = annotated(tmp_path, [("a", protein(0)), ("b", protein(0, 149))], lines, ["1.1.1.1", None])
    assert found == [["1.1.1.1"], [], [], []]


def test_the_writer_too_checks_against_a_genome_beside_the_features(tmp_path):
    features, bases = tmp_path / "genes", tmp_path / "bases"
    for file, text in zip((features, bases), genome(encoded(A[:99]), encoded(B[:99])), strict=True):
        file.write_text(text)
    calls = call("c0", "1.1.1.1", sequence=A[:99]), call("c1", "1.1.1.2", sequence=protein(7))
    write(tmp_path / "out.gff", *calls, inputs=[features, bases])
    assert re.findall(r"ec_number=([\d.]+)", (tmp_path / "out.gff").read_text()) == ["1.1.1.1"]
