"""InterProScan's GFF3. Version 5 gives each protein a line with its MD5; version 6 gives only its length."""

import re
from collections.abc import Iterator

from rmotif.readers.genomes.gff3 import attributes_of, feature_lines
from rmotif.readers.interpro.hits import ON_NUCLEOTIDES, by_protein, hit
from rmotif.readers.records import SideRecord
from rmotif.readers.source import Source

_ENTRY = re.compile(r"InterPro:(IPR\d{6})")


def read(source: Source) -> Iterator[SideRecord]:
    return by_protein(_rows(source))


def _rows(source: Source) -> Iterator[SideRecord]:
    protein = SideRecord([""])
    lengths: dict[str, int] = {}
    for number, cells in feature_lines(source, lengths):
        name, _, kind, start, stop, *_, attributes = cells
        if kind in ("nucleic_acid", "ORF", "CDS"):
            raise source.error(ON_NUCLEOTIDES, number)
        with source.parsing("this line", number):
            if kind == "polypeptide":
                protein = SideRecord(
                    [name], md5=attributes_of(attributes).get("md5", "").lower() or None, length=int(stop)
                )
            elif name != protein.names[0]:
                protein = SideRecord([name], length=lengths.get(name))
            hits = [hit(entry, start, stop) for entry in _ENTRY.findall(attributes)]
        yield SideRecord(protein.names, number, protein.md5, protein.length, hits)
