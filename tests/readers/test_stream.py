import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rmotif.bundled import SAMPLE
from rmotif.errors import InputError
from rmotif.readers import reading, source
from rmotif.readers.inputs import open_inputs
from rmotif.readers.repeats import Numbering
from rmotif.readers.taxonomy import Taxonomy
from tests.readers.support import A, B, C, fasta, hit_row, read

record = st.tuples(st.binary(max_size=1), st.sampled_from([b"MK", b"MV"]))


@given(st.lists(st.lists(record, min_size=1, max_size=30), max_size=10), st.integers(1, 20))
def test_numbering_agrees_with_a_dictionary(slabs, full_run):
    numbering, seen = Numbering(full_run), {}
    for slab in slabs:
        expected = []
        for name, sequence in slab:
            is_new = name not in seen
            ordinal, first = seen.setdefault(name, (len(seen), sequence))
            expected.append((ordinal, is_new, first != sequence))
        found = numbering.number(*map(list, zip(*slab, strict=True)))
        assert list(zip(found.ordinals, found.is_new, found.conflicts, strict=True)) == expected


def test_a_repeated_record_is_loaded_once_and_a_shared_sequence_twice(write):
    files = write(fasta(a=A, b=A) + fasta(a=A)), write(fasta(c=C, b=A.lower()))
    for size in (1, 2, 100):
        found = read(*files, chunk_proteins=size)
        assert found.column("ordinal", "protein_id") == [(0, "a"), (1, "b"), (2, "c")]
        assert found.notes == ["Repeated records, loaded once: 2."]


def all_chunks(*files, **options):
    with open_inputs(files) as inputs:
        found = list(reading.Reading(inputs, Taxonomy(), **options).chunks())
        assert inputs.consumed == inputs.size
    return found


def test_chunks_depend_on_content_alone(write, monkeypatch):
    text = (SAMPLE / "query.faa").read_text()
    monkeypatch.setattr(reading, "CHUNK_RESIDUES", 15_000)
    first = all_chunks(SAMPLE / "query.faa", chunk_proteins=52)
    assert max(map(len, first)) <= 52
    assert max(len("".join(chunk.proteins["sequence"].to_pylist())) for chunk in first) <= 15_000
    assert [chunk.first_ordinal for chunk in first] == [0, *np.cumsum([*map(len, first)])[:-1]]

    monkeypatch.setattr(source, "_PIECE", 777)
    again = all_chunks(write(gzip.compress(text.replace("\n", "\r\n").encode())), chunk_proteins=52)
    assert [chunk.digest for chunk in again] == [chunk.digest for chunk in first]
    changed = all_chunks(write(text[:-3] + "WW\n"), chunk_proteins=52)
    assert [a.digest == b.digest for a, b in zip(first, changed, strict=True)] == [True] * (len(first) - 1) + [False]


def test_queries_hold_distinct_entries_and_lineages(write):
    hits = hit_row("b", B, "IPR000002") + hit_row("b", B, "IPR000001") + hit_row("b", B, "IPR000002", 5)
    (chunk,) = all_chunks(write(f">a OX=4751\n{A}\n>b\n{B}\n"), write(hits))
    assert chunk.queries([131567, 2]).to_pylist() == [
        {"sequence": A, "interpro": [], "lineage": [131567, 2759, 33154, 4751], "fragment": False},
        {"sequence": B, "interpro": ["IPR000001", "IPR000002"], "lineage": [131567, 2], "fragment": False},
    ]


def streamed_queries(file, size):
    with open_inputs([file]) as inputs:
        chunks = reading.Reading(inputs, Taxonomy(), chunk_proteins=size).chunks(streamed=True)
        return [query["interpro"] for chunk in chunks for query in chunk.queries().to_pylist()]


@pytest.mark.parametrize("size", [1, 2, 100])
def test_a_repeats_hits_count_at_any_chunk_size(write, monkeypatch, size):
    rows = [("a", A, "IPR000001"), ("b", B, ""), ("c", C, "IPR000003"), ("c", C, "IPR000004"), ("a", A, "IPR000002")]

    def table(rows):
        return write("".join("\t".join(row) + "\n" for row in [("id", "sequence", "InterPro"), *rows]))

    merged = [["IPR000001", "IPR000002"], [], ["IPR000003", "IPR000004"]]
    assert streamed_queries(table(rows), size) == merged
    monkeypatch.setattr(reading, "CHUNK_PROTEINS", 3)
    assert streamed_queries(table([*rows[:4], rows[0]]), size) == [["IPR000001"], *merged[1:]]
    with pytest.raises(InputError, match="line 6: the id 'a' repeats a protein whose call is already made"):
        streamed_queries(table(rows), size)
