"""InterProScan 5 and 6 JSON, and version 6's JSON Lines."""

from collections.abc import Iterator

from rmotif.readers.documents import Records, read_json
from rmotif.readers.interpro.hits import ON_NUCLEOTIDES, for_each_name, hits_of
from rmotif.readers.records import Columns
from rmotif.readers.source import Source


def read(source: Source) -> Iterator[Columns]:
    def columns(proteins: Records) -> Columns:
        if len(proteins.rows("openReadingFrames")):
            raise source.error(ON_NUCLEOTIDES)
        entries = proteins.first("signature/entry/accession", "matches").take(proteins.rows("locations", "matches"))
        places = "matches/locations"
        hits = hits_of(entries, proteins.first("start", places), proteins.first("end", places), proteins.rows(places))
        md5s, sequences = proteins.first("md5"), proteins.first("sequence")
        return for_each_name(proteins.all("xref/id"), md5s, sequences, hits, proteins.lines)

    return read_json(source, columns)
