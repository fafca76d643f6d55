"""The records of a large XML or JSON document, one at a time."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from rmotif.readers.source import Source

_ADVICE = "If the file is cut short, download or copy it again."


def xml_records(source: Source) -> Iterator[Element]:
    """The children of the root, or a lone <entry>. Recognition has refused any DOCTYPE, and so any entity."""
    builder = TreeBuilder()
    document = builder.start("document", {})  # A handle on the tree while it grows, without an event per element.
    parser = XMLParser(target=builder)
    texts = source.texts()
    try:
        for text in chain([next(texts).lstrip()], texts):
            parser.feed(text)
            if len(document) and local_name(document[0]) != "entry" and (complete := document[0][:-1]):
                del document[0][:-1]
                source.record_ended()
                yield from complete
        parser.close()
    except ParseError as error:
        cause = str(error).partition(": line")[0]
        raise source.error(f"the XML is malformed or truncated ({cause}). {_ADVICE}", error.position[0]) from None
    yield from document if local_name(document[0]) == "entry" else document[0]


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def json_records(source: Source) -> Iterator[Any]:
    """The items of `{"results": [...]}` or of a list, or bare records; several such documents may follow each other."""
    import ijson

    opening = re.split(r'"(?:primaryAccession|md5)"', source.head, maxsplit=1)[0].lstrip()
    prefix = "item" if opening.startswith("[") else "results.item" if '"results"' in opening else ""
    records = ijson.sendable_list()
    parser = ijson.items_coro(records, prefix, multiple_values=True, use_float=True)
    count = 0
    try:
        for text in source.texts():
            parser.send(text.encode())
            count += len(records)
            yield from _drained(records, source)
        parser.close()
    except ijson.JSONError as error:
        cause = str(error).splitlines()[0].strip(". ")
        raise source.error(f"the JSON is malformed or truncated after {count:,} records ({cause}). {_ADVICE}") from None
    yield from records


def _drained(records: list[Any], source: Source) -> Iterable[Any]:
    complete = records.copy()
    if complete:
        records.clear()
        source.record_ended()
    return complete
