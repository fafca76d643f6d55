"""The XML and JSON kernels against the standard library's parsers, wherever slabs part."""

import json
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rmotif.errors import InputError
from rmotif.readers.documents import read_json, read_xml
from rmotif.readers.source import Source

texts = st.text("ab<>&\"'\\/{}[]:,= é\U0001f9ec", max_size=6)
names = st.sampled_from("abc")
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names, inner, max_size=3),
    max_leaves=8,
)
json_records = st.lists(
    st.fixed_dictionaries({"primaryAccession": texts, "a": values, "b": values}), min_size=1, max_size=4
)
sizes = st.integers(1, 40).map(lambda pairs: 2 * pairs)


def element(name, attributes, content):
    made = ElementTree.Element(name, attributes)
    if isinstance(content, str):
        made.text = content
    else:
        made.extend(content)
    return made


def elements(content):
    return st.builds(element, names, st.dictionaries(names, texts), content)


trees = st.recursive(elements(texts), lambda inner: elements(st.lists(inner, max_size=3)), max_leaves=6)
xml_records = st.lists(
    st.builds(element, st.just("entry"), st.just({}), st.lists(trees, max_size=3)), min_size=1, max_size=3
)


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    """For each record, its values at each path."""
    file = tmp_path_factory.mktemp("documents") / "document"

    def found(text, size, *paths):
        def parse(records):
            return list(zip(*(records.all(path).lists(records.count).to_pylist() for path in paths), strict=True))

        file.write_text(text, encoding="utf-8")
        source = Source(file)
        source.utf8 = lambda: Source.utf8(source, size)
        try:
            slabs = read_xml(source, "entry", parse) if text.startswith("<") else read_json(source, parse)
            return [record for slab in slabs for record in slab]
        finally:
            source.close()

    return found


def at(value, *path):
    if isinstance(value, list):
        return [text for item in value for text in at(item, *path)]
    if path:
        return at(value.get(path[0]), *path[1:]) if isinstance(value, dict) else []
    return (
        []
        if value is None
        else ["" if isinstance(value, dict) else value if isinstance(value, str) else json.dumps(value)]
    )


@given(json_records, st.sampled_from(["results", "list", "lines"]), st.sampled_from([None, 1]), st.booleans(), sizes)
def test_json_agrees_with_the_standard_library(found, records, layout, indent, ensure_ascii, size):
    documents = {"results": [{"results": records, "more": [{"a": 1}]}], "list": [records], "lines": records}[layout]
    text = "\n".join(json.dumps(document, indent=indent, ensure_ascii=ensure_ascii) for document in documents)
    expected = [(at(record, "primaryAccession"), at(record, "a"), at(record, "b", "c")) for record in records]
    assert found(text, size, "primaryAccession", "a", "b/c") == expected


@given(xml_records, st.sampled_from(["", "\n", "<!-- <entry> -->", "<?pi > ?>"]), sizes)
def test_xml_agrees_with_the_standard_library(found, records, between, size):
    text = between.join(["<uniprot>", *(ElementTree.tostring(record, "unicode") for record in records), "</uniprot>"])
    expected = [
        (["".join(a.itertext()) for a in record.findall("a")], [b.get("c") for b in record.findall("b/*[@c]")])
        for record in records
    ]
    assert found(text, size, "a", "b/*/@c") == expected


@given(json_records, xml_records, st.floats(0, 1, exclude_max=True), sizes)
def test_a_document_that_is_cut_anywhere_is_refused(found, in_json, in_xml, share, size):
    xml = "".join(["<uniprot>", *(ElementTree.tostring(record, "unicode") for record in in_xml), "</uniprot>"])
    for text in (json.dumps({"results": in_json}), xml):
        with pytest.raises(InputError):
            found(text[: int(share * len(text))], size, "a")


def test_xml_as_other_programs_write_it(found):
    text = """<uniprot xmlns:u="urn:x"><u:entry><a b = 'x > "y"' >1<![CDATA[<2]]]>&#51;</a ></u:entry></uniprot>"""
    assert found(text, 8, "a", "a/@b") == [(["1<2]3"], ['x > "y"'])]


@pytest.mark.parametrize(
    "text",
    [
        "<uniprot>\n<entry/>\n<entry><a></b></entry></uniprot>",
        "<uniprot>\n<entry/>\n<entry a=b/></uniprot>",
        "<uniprot>\n<entry/>\n<entry><a>&unknown;</a></entry></uniprot>",
        "<uniprot>\n<entry/>\n<!DOCTYPE a [<!ENTITY b 'c'>]></uniprot>",
        "<uniprot>\n<entry/>\nError encountered when streaming data.</uniprot>",
        "<uniprot>\n<entry>\n" + "<a>" * 1000,
        '{"results": [\n{"primaryAccession": "a"},\n{"a": [1}]}',
        '{"results": [\n{"primaryAccession": "a"}\n{"a": 1}]}',
        '{"results": [\n{"primaryAccession": "a"},\n{"a": "\\x"}]}',
        '{"results": [\n{"primaryAccession": "a"}]}\nError encountered when streaming data.',
        '{"primaryAccession":\n\n' + "[" * 1000,
    ],
    ids=lambda text: text[-24:],
)
@pytest.mark.parametrize("size", [4, 4000])
def test_a_fault_names_its_line(found, text, size):
    with pytest.raises(InputError, match="line 3: "):
        found(text, size, "a")
