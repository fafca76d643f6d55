"""InterProScan 5 and 6 JSON, and version 6's JSON Lines."""

from collections.abc import Iterator

from rmotif.readers.documents import json_records
from rmotif.readers.interpro.hits import ON_NUCLEOTIDES, for_each_name, hit
from rmotif.readers.records import SideRecord
from rmotif.readers.source import Source


def read(source: Source) -> Iterator[SideRecord]:
    for number, protein in enumerate(json_records(source), 1):
        with source.parsing(f"protein number {number}"):
            if "openReadingFrames" in protein:
                raise source.error(ON_NUCLEOTIDES)
            hits = [
                hit(match["signature"]["entry"]["accession"], place["start"], place["end"])
                for match in protein["matches"]
                if match["signature"].get("entry")
                for place in match["locations"]
            ]
            names = [str(xref["id"]) for xref in protein.get("xref", ())]
            sides = for_each_name(names, protein["md5"], protein.get("sequence"), hits)
        yield from sides
