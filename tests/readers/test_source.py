import pytest
from hypothesis import given
from hypothesis import strategies as st

from rmotif.errors import InputError
from rmotif.readers.source import Source
from tests.readers.support import FLAT

lines = st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\r\n\ufeff")))


@given(lines, st.sampled_from(["\n", "\r\n", "\r"]), st.sampled_from(["utf-8", "utf-16"]), st.integers(1, 20))
def test_valid_unicode_is_never_misread_wherever_slabs_part(tmp_path_factory, lines, ending, encoding, pairs):
    file = tmp_path_factory.getbasetemp() / "text"
    file.write_bytes(ending.join([">a", *lines]).encode(encoding))
    source = Source(file)
    assert b"".join(source.utf8(2 * pairs)).decode() == "\n".join([">a", *lines])
    source.close()


def test_a_second_encoding_further_down_is_named(write):
    source = Source(write(">a caf\u00e9\n".encode() + b"MK\n" * 500_000 + b">b caf\xe9\nMK\n"))
    with pytest.raises(InputError, match=r"mixes encodings.*>b caf"):
        list(source.lines())
    source.close()


@pytest.mark.parametrize("ahead", [1, 100])
def test_reading_early_changes_neither_the_records_nor_the_place_of_an_error(write, monkeypatch, ahead):
    for name, value in {"_WORTH_READING_EARLY": 0, "_SLABS_AHEAD": ahead}.items():
        monkeypatch.setattr(f"rmotif.readers.source.{name}", value)
    for name in ("_SIFTED_AT_ONCE", "_PARSED_AT_ONCE"):
        monkeypatch.setattr(f"rmotif.readers.uniprot.flat.{name}", 1000)
    source, ids = Source(write("".join(FLAT.replace("P00001;", f"P{i};") for i in range(20)) + FLAT[:-9])), []
    source.read_early()
    with pytest.raises(InputError, match=f"line {20 * FLAT.count(chr(10)) + 1}:"):
        for columns in source.read():
            ids += columns.records["protein_id"].to_pylist()
    assert ids == [f"P{i}" for i in range(20)]
