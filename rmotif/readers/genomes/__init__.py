"""Annotated genomes."""

from rmotif.readers.openings import CELL, COMMENTS, Format, Holds

FORMATS = (
    Format("EMBL", Holds.PROTEINS, "genomes.insdc", r"ID   .* BP\.\s"),
    Format("GenBank", Holds.PROTEINS, "genomes.insdc", r"(?:.*\n){0,12}?LOCUS  +\S"),
    Format(
        "GFF3", Holds.SIDE_DATA, "genomes.gff3", rf"##gff-version\s+3|{COMMENTS}(?:{CELL}){{3}}\d+\t\d+\t{CELL}[-+.?]\t"
    ),
)
