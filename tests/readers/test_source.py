import pytest
from hypothesis import given
from hypothesis import strategies as st

from rmotif.errors import InputError
from rmotif.readers.source import Source

lines = st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\r\n\ufeff")))


@given(lines, st.sampled_from(["\n", "\r\n", "\r"]), st.sampled_from(["utf-8", "utf-16"]), st.integers(1, 20))
def test_valid_unicode_is_never_misread_wherever_blocks_part(tmp_path_factory, lines, ending, encoding, pairs):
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
