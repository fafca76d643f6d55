"""Telling a file's format from its start. Each source's package lists its own formats."""

import re

from rmotif.errors import InputError
from rmotif.readers import genomes, interpro, uniprot, vocabularies
from rmotif.readers.openings import COMMENTS, XML, Format, Holds
from rmotif.readers.tables.header import find_header

_NO_TABLE = (">", "<", "{", "PK\x03", "ID   ", "CC   ", "LOCUS  ", "##gff")

FASTA = Format("FASTA", Holds.PROTEINS, "fasta", rf"{COMMENTS}>", in_columns=True)
UNIPROT_TSV = Format("UniProt TSV", Holds.PROTEINS, "tables.delimited", in_columns=True)
TABLE = Format("table", Holds.PROTEINS, "tables.delimited", in_columns=True)
EC_TABLE = Format(
    "table of EC numbers without a Sequence column", Holds.SIDE_DATA, "tables.delimited:read_side", in_columns=True
)
NAME_TABLE = Format("table of names", Holds.SIDE_DATA, "tables.delimited:read_side", in_columns=True)
FEATURES, NUCLEOTIDES = genomes.FEATURES, genomes.NUCLEOTIDES
# Side data that holds its proteins' sequences too, and so can stand alone.
WITH_SEQUENCES = ("InterProScan XML", "InterProScan JSON")
_BY_OPENING = (
    FASTA,
    Format("xlsx", Holds.PROTEINS, "tables.xlsx", r"PK\x03\x04", in_columns=True),
    *uniprot.FORMATS,
    *vocabularies.FORMATS,
    *interpro.FORMATS,
    *genomes.FORMATS,
)
_ARCHIVES = {
    r"(?s:.{200,257})ustar(?:\x0000|  \x00)": "tar",
    r"PK\x03\x04(?!(?s:.*?)(?:\[Content_Types\]|_rels/|docProps/|xl/[wst]|mimetype))": "zip",
    r"7z.{2}'\x1c": "7z",
    r"Rar!\x1a": "RAR",
}
_REFUSALS = {
    r'"?(?i:RHEA_ID\W)': "this is one of Rhea's files that rmotif has no use for. Load rhea2xrefs.tsv.",
    "format-version:": "this ontology is not UniPathway. The only OBO file that rmotif reads is upa.obo.",
    r"\Z": "the file is empty. Check the step that wrote it.",
    rf"{XML}<!DOCTYPE\s+(?!(?i:html))": "this XML has a DOCTYPE, which can declare entities, so it is not read. "
    "UniProt and InterProScan write none: use their file as it came.",
    rf"{XML}<(?i:!doctype html|html|head|body|h1|title)": "this is an HTML page, probably a server's error message, "
    "not data. Download the file again.",
    "..\x11": "this is an old Excel file (.xls). Save it as .xlsx or CSV.",
    r"@.*\n[A-Za-z]+\n\+": "these are sequencing reads (FASTQ). Assemble them, call genes, and pass the proteins.",
    r'\{\s*"results"\s*:\s*\[\s*\]': "this UniProt result holds no entries. Check the query.",
}


def recognise(head: str, file: str) -> Format:
    """The format of the file that starts with `head`."""
    for opening, kind in _ARCHIVES.items():
        if re.match(opening, head):
            raise InputError(file, f"this is a {kind} archive. Unpack it, and name the files in it.")
    start = head.lstrip()
    header = None if start.startswith(_NO_TABLE) else find_header(head)
    if header and header.is_complete:
        return UNIPROT_TSV if header.is_uniprot else TABLE
    for format in _BY_OPENING:
        if re.match(format.opening, start):
            return NUCLEOTIDES if format is FASTA and _is_dna(start) else format
    for opening, problem in _REFUSALS.items():
        if re.match(opening, start):
            raise InputError(file, problem)
    if header and header.has_only_ecs:
        return EC_TABLE
    if header and header.has_only_names:
        return NAME_TABLE
    if header:
        raise InputError(file, header.what_is_missing(), header.line)
    raise InputError(
        file,
        f"unknown format, starting {start.splitlines()[0][:40]!r}. Give protein FASTA (each record opens with `>`), a "
        "UniProt, GenBank, EMBL, GFF3 or InterProScan file, or a table with columns named id, sequence and EC.",
        head[: len(head) - len(start)].count("\n") + 1,
    )


def _is_dna(fasta: str) -> bool:
    """By the first few records, since one protein may look like DNA."""
    letters = "".join(re.sub(r"(?m)^[>;#].*", "", fasta[:20_000]).upper().split())
    return len(letters) >= 20 and sum(map(letters.count, "ACGTUN")) >= 0.95 * len(letters)
