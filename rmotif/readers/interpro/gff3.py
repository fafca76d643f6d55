"""InterProScan's GFF3. Version 5 gives each protein a line with its MD5; version 6 gives only its length."""

import re
from collections import deque
from collections.abc import Iterator
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.readers.columns import NO_TEXT, after_each, between, captured, mask, parsed, refuse, whole_numbers
from rmotif.readers.interpro.hits import ON_NUCLEOTIDES, hits_of, md5s_of, side_records
from rmotif.readers.interpro.rows import Rows
from rmotif.readers.slabs import parse_slabs
from rmotif.readers.source import Source

_SEQUENCES = re.compile(rb"\n(?:##FASTA|>)")
_REGION = re.compile(rb"##sequence-region +(\S+) +\d+ +(\d{1,9})")


class _Features(Rows):
    def __init__(self, text: memoryview, line: int) -> None:
        super().__init__(text, "\t", line)
        self.lengths = {name.decode(): int(length) for name, length in _REGION.findall(text)}


def read(source: Source) -> Iterator[pa.Table]:
    def records(rows: _Features) -> pa.Table:
        refuse(rows.widths < 9, "GFF3 has 9 columns separated by tabs")
        names, kinds, stops, attributes = map(rows.texts, (0, 2, 4, 8))
        for row in np.flatnonzero(mask(pc.is_in(kinds, pa.array(["nucleic_acid", "ORF", "CDS"]))))[:1]:
            raise source.error(ON_NUCLEOTIDES, int(rows.lines[row]))
        # What a protein's own line says holds for the matches under it.
        is_whole = pc.equal(kinds, "polypeptide")
        own = np.maximum.accumulate(np.where(mask(is_whole), np.arange(len(rows)), 0))
        has_own = pc.and_(is_whole.take(own), pc.equal(names.take(own), names))
        md5s = md5s_of(between(pc.if_else(is_whole, attributes, NO_TEXT), "md5=", ";"))
        lengths = whole_numbers(pc.if_else(is_whole, stops, NO_TEXT)).cast(pa.int64())
        entries, at = after_each(attributes, "InterPro:").apply(captured, r"^(?P<x>IPR\d{6})")
        return side_records(
            hits_of(entries, rows.texts(3).take(at), stops.take(at), at),
            rows.lines,
            protein_id=parsed(unquote, pa.string(), names),
            md5=pc.if_else(has_own, md5s.take(own), NO_TEXT),
            length=pc.if_else(has_own, lengths.take(own), parsed(rows.lengths.get, pa.int64(), names)),
        )

    return parse_slabs(source, records, _before_sequences(source))


def _before_sequences(source: Source) -> Iterator[_Features]:
    slabs = source.slabs()
    for line, text in slabs:
        sequences = _SEQUENCES.search(b"\n" + text)
        yield _Features(text[: sequences.start() if sequences else None], line)
        if sequences:
            deque(slabs, maxlen=0)  # A truncated archive shows only at its end.
