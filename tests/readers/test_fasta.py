import bz2
import gzip
import io
import lzma
import sys
import textwrap

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rmotif.bundled import SAMPLE
from rmotif.errors import InputError
from rmotif.readers import source
from tests.readers.support import QUERIES, A, B, C, fasta, read


def test_the_sample_is_read_as_biopython_reads_it():
    assert read(SAMPLE / "query.faa").column("protein_id", "sequence") == list(QUERIES.items())


def numbered(sequence):
    return "\n".join(f"{at + 1:>9} {' '.join(textwrap.wrap(sequence[at : at + 60], 10))}" for at in range(0, 999, 60))


@pytest.mark.parametrize(
    "text",
    [
        fasta(a=A.lower(), b=B + "*"),
        fasta(a=A, b=B).replace("\n", "\r\n"),
        fasta(a=A, b=B).replace("\n", "\r"),
        fasta(a=A, b=B).replace("\n", "\n\n"),
        fasta(a=A, b=B).strip(),
        fasta(a=f"--{A[:9]}-..-{A[9:]}*--", b=numbered(B)),
        "\ufeff\n" + fasta(a=A) + "\ufeff" + fasta(b=B),
        "# made today\n" + fasta(a=A) + "; a comment\n  " + fasta(b=B).replace(">", "> "),
    ],
    ids=["case, stop", "CRLF", "CR", "blank lines", "no last newline", "gaps, numbers", "joined files", "comments"],
)
def test_layout_does_not_matter(write, text):
    assert read(write(text)).rows == read(write(fasta(a=A, b=B))).rows


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
def test_compression_is_told_by_content_and_truncation_is_noticed(write, monkeypatch, compress):
    packed = compress((SAMPLE / "query.faa").read_bytes())
    assert read(write(packed, "named.txt")).column("protein_id") == list(QUERIES)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(packed)))
    assert read("-").column("protein_id") == list(QUERIES)
    with pytest.raises(InputError, match=r"cut\.gz: the file is truncated"):
        read(write(packed[:-200], "cut.gz"))


def test_rare_letters_stay_and_an_inner_stop_keeps_its_place(write):
    found = read(write(fasta(a="MKXBZJUO", b="MK*LV*E*")))
    assert found.column("sequence", "note") == [
        ("MKXBZJUO", None),
        ("MKXLVXE", "internal stop (*) at 3 and 1 more read as X"),
    ]


def test_ids_are_the_first_word_as_given(write):
    ids = ["sp|P12345|X_Y", "a/1-9", "\"q'", "prot\u00e9ine", "NA", "001", "1e5", "=A1", "<b>", "x');", "y" * 2000]
    found = read(write("".join(f">{name}\tand > more\n{A}\n" for name in ids)))
    assert found.column("protein_id", "description") == [(name, "and > more") for name in ids]


def test_an_empty_record_shifts_nothing(write):
    found = read(write(f">a\n{A}\n>empty\n>b\n{B}\n>last"))
    assert found.column("protein_id", "sequence") == [("a", A), ("empty", ""), ("b", B), ("last", "")]


def test_headers_give_taxon_flags_and_genes(write):
    text = (
        f">sp|P1|A_B Name (Fragment) OS=Escherichia coli OX=562 PE=1\n{A}\n>tr|P2|A_B Name OX=9606\n{B}\n"
        f">c_1_7 # 284 # 1420 # -1 # ID=1_7;partial=10;start_type=Edge\n{C}\n>plain\n{A}\n"
    )
    assert read(write(text)).column("taxon_id", "reviewed", "fragment", "contig", "gene_start", "strand") == [
        (562, True, True, None, None, None),
        (9606, False, False, None, None, None),
        (None, None, True, "c_1", 284, -1),
        (None, None, None, None, None, None),
    ]


def test_a_giant_protein_is_read_whole(write):
    assert read(write(fasta(titin=(A * 200)[:35_000]))).column("sequence") == [(A * 200)[:35_000]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (fasta(a=A, gene="ATGGCATTACGATCGGCTAGCTAAGGC"), "line 3: 'gene' is a nucleotide sequence"),
        (fasta(contig="acgtn" * 100_000), "line 1: 'contig' is a nucleotide sequence"),
        (fasta(a=A, b=B) + fasta(a=C), "line 5: the id 'a' is already in this batch with a different sequence"),
        (fasta(a=A).strip() + fasta(b=B), "line 1: 'a' has '>' in its sequence"),
        (fasta(a=A) + f">\n{B}\n", "line 3: this record has no id"),
        (fasta(a=A * 400), "past the limit of 100,000"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500), "old Excel"),
        ("<!DOCTYPE html>\n<html><body>503</body></html>", "an HTML page"),
        ('<?xml version="1.0"?>\n<!DOCTYPE uniprot [<!ENTITY a "b">]>\n<uniprot>&a;</uniprot>', "entities"),
        ("\n\n" + A, "line 3: unknown format"),
        ("", "empty"),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else "bytes",
)
def test_bad_input_is_refused_with_its_cause(write, content, message):
    with pytest.raises(InputError, match=f"^.*bad.fasta.*{message}"):
        read(write(content, "bad.fasta"))


@pytest.mark.parametrize("opening", [">a\n", "id\tsequence\na\t", "<uniprot><entry>", '{"primaryAccession": "'])
def test_a_record_that_never_ends_is_refused(write, monkeypatch, opening):
    monkeypatch.setattr(source, "MAX_RECORD_BYTES", 4 << 20)
    with pytest.raises(InputError, match="larger than the limit"):
        read(write(opening + "M" * (8 << 20)))


records = st.dictionaries(st.text("abc|_1", min_size=1, max_size=5), st.text("MKLEFPQX", max_size=90), min_size=1)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(records, st.integers(1, 70), st.sampled_from(["\n", "\r\n", "\n\n"]), st.integers(1, 200))
def test_records_and_line_numbers_survive_any_wrapping_and_piece_size(write, monkeypatch, given, width, ending, piece):
    monkeypatch.setattr(source, "_PIECE", piece)
    text = "".join(ending.join([f">{name}", *textwrap.wrap(residues, width), ""]) for name, residues in given.items())
    assert read(write(text, "good")).column("protein_id", "sequence") == list(given.items())
    with pytest.raises(InputError) as error:
        read(write(text + ">bad\nMK%\n", "bad"))
    assert error.value.line == text.count("\n") + 1
