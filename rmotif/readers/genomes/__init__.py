"""Annotated genomes."""

from rmotif.readers.openings import CELL, COMMENTS, Format, Holds

_COLUMNS = rf"{COMMENTS}(?:{CELL}){{3}}\d+\t\d+\t{CELL}(?:[-+.?]|[-+]?1)\t"

GTF = Format("GTF", Holds.SIDE_DATA, "genomes.gff3", rf'(?={_COLUMNS})(?s:.*?)\t[012.]\t(?:\w+ +"|gene_id +\w)')
GFF3 = Format("GFF3", Holds.SIDE_DATA, "genomes.gff3", rf"##gff-version\s+3|{_COLUMNS}")
FEATURES = (GFF3, GTF)
NUCLEOTIDES = Format("nucleotide FASTA", Holds.SIDE_DATA, "fasta", in_columns=True)
FORMATS = (
    Format("EMBL", Holds.PROTEINS, "genomes.insdc", r"ID   .* BP\.\s"),
    Format("GenPept", Holds.PROTEINS, "genomes.insdc:read_genpept", r"(?:.*\n){0,12}?LOCUS  +\S.*\d aa\b"),
    Format("GenBank", Holds.PROTEINS, "genomes.insdc", r"(?:.*\n){0,12}?LOCUS  +\S"),
    GTF,
    GFF3,
)
