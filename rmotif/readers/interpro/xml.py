"""InterProScan 5 and 6 XML."""

from collections.abc import Iterator

from rmotif.readers.documents import Records, read_xml
from rmotif.readers.interpro.hits import ON_NUCLEOTIDES, for_each_name, hits_of
from rmotif.readers.records import Columns
from rmotif.readers.source import Source


def read(source: Source) -> Iterator[Columns]:
    if "<nucleotide-sequence" in source.head:
        raise source.error(ON_NUCLEOTIDES)
    return read_xml(source, "protein", _columns)


def _columns(proteins: Records) -> Columns:
    entries = proteins.first("signature/entry/@ac", "matches/*").take(proteins.rows("locations/*", "matches/*"))
    places = "matches/*/locations/*"
    hits = hits_of(entries, proteins.first("@start", places), proteins.first("@end", places), proteins.rows(places))
    md5s, sequences = proteins.first("sequence/@md5"), proteins.first("sequence")
    return for_each_name(proteins.all("xref/@id"), md5s, sequences, hits, proteins.lines)
