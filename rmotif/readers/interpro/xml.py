"""InterProScan 5 and 6 XML. Biopython's reader is not used: it needs version 5's namespace, and drops the MD5."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from rmotif.readers.documents import local_name, xml_records
from rmotif.readers.interpro.hits import ON_NUCLEOTIDES, for_each_name, hit
from rmotif.readers.records import InterProHit, SideRecord
from rmotif.readers.source import Source


def read(source: Source) -> Iterator[SideRecord]:
    for number, protein in enumerate(xml_records(source), 1):
        if local_name(protein) == "nucleotide-sequence":
            raise source.error(ON_NUCLEOTIDES)
        if local_name(protein) != "protein":
            continue
        space = protein.tag.removesuffix("protein")
        with source.parsing(f"protein number {number}"):
            (sequence,) = protein.findall(f"{space}sequence")
            names = [xref.attrib["id"] for xref in protein.findall(f"{space}xref")]
            sides = for_each_name(names, sequence.attrib["md5"], sequence.text, list(_hits(protein, space)))
        yield from sides


def _hits(protein: Element, space: str) -> Iterator[InterProHit]:
    for match in protein.iterfind(f"{space}matches/*"):
        entry = match.find(f"{space}signature/{space}entry")
        if entry is not None:
            for place in match.iterfind(f"{space}locations/*"):
                yield hit(entry.attrib["ac"], place.attrib["start"], place.attrib["end"])
