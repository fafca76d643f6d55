"""The formats that rmotif reads, and how each is told from the start of a file."""

import re
from dataclasses import dataclass
from enum import Enum

from rmotif.errors import InputError
from rmotif.readers.tables.header import find_header


class Holds(Enum):
    PROTEINS = "proteins"
    SIDE_DATA = "side data"
    VOCABULARY = "vocabulary"


@dataclass(frozen=True)
class Format:
    name: str
    holds: Holds
    reader: str  # A module of this package with a function `read`, or module:function. Imported when needed.
    opening: str = ""  # A regular expression for the start of the file.
    in_columns: bool = False  # Whether the reader yields Columns, and not single records.


_XML = r"(?:<\?(?s:.*?)\?>\s*|<!--(?s:.*?)-->\s*)*+"
_COMMENTS = r"(?:[#;!].*\n\s*)*+"
_TITLE = r"(?:.*\n){0,8}?"
_CELL = r"[^\t\n]*\t"
_SECOND_CELL = _TITLE + r'[^\t\n]{1,4000}?([\t,;]) *"?%s"? *\1'
_NO_TABLE = (">", "<", "{", "PK\x03", "ID   ", "CC   ", "LOCUS  ", "##gff")

FASTA = Format("FASTA", Holds.PROTEINS, "fasta", rf"{_COMMENTS}>", in_columns=True)
UNIPROT_TSV = Format("UniProt TSV", Holds.PROTEINS, "tables.delimited", in_columns=True)
TABLE = Format("table", Holds.PROTEINS, "tables.delimited", in_columns=True)
EC_TABLE = Format("table of EC numbers without a Sequence column", Holds.SIDE_DATA, "tables.delimited:read_ecs")
# Side data that holds its proteins' sequences too, and so can stand alone.
WITH_SEQUENCES = ("InterProScan XML", "InterProScan JSON")
_BY_OPENING = (
    FASTA,
    Format("xlsx", Holds.PROTEINS, "tables.xlsx", r"PK\x03\x04", in_columns=True),
    Format("UniProt XML", Holds.PROTEINS, "uniprot.xml", rf"{_XML}<(?:uniprot|entry)[\s>]"),
    Format(
        "InterProScan XML",
        Holds.SIDE_DATA,
        "interpro.xml",
        rf"{_XML}<(?:protein-matches|nucleotide-sequence-matches|results)[\s>]",
    ),
    Format("UniProt JSON", Holds.PROTEINS, "uniprot.json", r'[{\[](?s:.*?)"primaryAccession"'),
    Format("InterProScan JSON", Holds.SIDE_DATA, "interpro.json", r'[{\[](?s:.*?)"(?:interproscan-version|md5)"'),
    Format("UniProt flat file", Holds.PROTEINS, "uniprot.flat", r"ID   .* AA\.\s"),
    Format("EMBL", Holds.PROTEINS, "genomes.insdc", r"ID   .* BP\.\s"),
    Format("GenBank", Holds.PROTEINS, "genomes.insdc", r"(?:.*\n){0,12}?LOCUS  +\S"),
    Format(
        "ENZYME",
        Holds.VOCABULARY,
        "vocabularies.enzyme:read_entries",
        r"(?:(?:CC.*|//)\s+)*+ID   \d\.\d+\.\d+\.n?\d+\s",
    ),
    Format(
        "ENZYME classes", Holds.VOCABULARY, "vocabularies.enzyme:read_classes", r"(?:.*\n){0,30}?\d\. ?-\. ?-\. ?-  +\w"
    ),
    Format(
        "InterPro entries",
        Holds.VOCABULARY,
        "vocabularies.interpro_lists:read_entries",
        rf"{_TITLE}(?i:ENTRY_AC\tENTRY_TYPE)",
    ),
    Format("InterPro tree", Holds.VOCABULARY, "vocabularies.interpro_lists:read_tree", rf"{_COMMENTS}IPR\d{{6}}::"),
    Format(
        "interpro2go",
        Holds.VOCABULARY,
        "vocabularies.go_mappings:read_interpro",
        rf"{_COMMENTS}InterPro:IPR\d{{6}} .*> GO:",
    ),
    Format("ec2go", Holds.VOCABULARY, "vocabularies.go_mappings:read_ec", rf"{_COMMENTS}EC:\S+ > GO:"),
    Format("InterProScan TSV", Holds.SIDE_DATA, "interpro.tsv", _SECOND_CELL % "[0-9a-fA-F]{32}" + r".*\1.*\1"),
    Format("protein2ipr", Holds.SIDE_DATA, "interpro.protein2ipr", _SECOND_CELL % r"IPR\d{6}" + r'.*\1 *"?\d'),
    Format(
        "InterProScan GFF3",
        Holds.SIDE_DATA,
        "interpro.gff3",
        rf"{_COMMENTS}{_CELL}{_CELL}(?:polypeptide|protein_match)\t|(?:#.*\n)*?##interproscan-version",
    ),
    Format(
        "GFF3",
        Holds.SIDE_DATA,
        "genomes.gff3",
        rf"##gff-version\s+3|{_COMMENTS}(?:{_CELL}){{3}}\d+\t\d+\t{_CELL}[-+.?]\t",
    ),
)
_REFUSALS = {
    r"\Z": "the file is empty. Check the step that wrote it.",
    rf"{_XML}<!DOCTYPE\s+(?!(?i:html))": "this XML has a DOCTYPE, which can declare entities, so it is not read. "
    "UniProt and InterProScan write none: use their file as it came.",
    rf"{_XML}<(?i:!doctype html|html|head|body|h1|title)": "this is an HTML page, probably a server's error message, "
    "not data. Download the file again.",
    "\ufffd\ufffd\x11": "this is an old Excel file (.xls). Save it as .xlsx or CSV.",
    "\ufffd\ufffd[^\x00]{0,2}\x00": "the text is UTF-16. Save it as UTF-8.",
    r"@.*\n[A-Za-z]+\n\+": "these are sequencing reads (FASTQ). Assemble them, call genes, and pass the proteins.",
    r'\{\s*"results"\s*:\s*\[\s*\]': "this UniProt result holds no entries. Check the query.",
}


def recognise(head: str, file: str) -> Format:
    """The format of the file that starts with `head`."""
    start = head.lstrip()
    header = None if start.startswith(_NO_TABLE) else find_header(head)
    if header and header.is_complete:
        return UNIPROT_TSV if header.is_uniprot else TABLE
    for format in _BY_OPENING:
        if re.match(format.opening, start):
            return format
    for opening, problem in _REFUSALS.items():
        if re.match(opening, start):
            raise InputError(file, problem)
    if header and header.has_only_ecs:
        return EC_TABLE
    if header:
        raise InputError(file, header.what_is_missing(), header.line)
    raise InputError(
        file,
        f"unknown format, starting {start.splitlines()[0][:40]!r}. Give protein FASTA (each record opens with `>`), a "
        "UniProt, GenBank, EMBL, GFF3 or InterProScan file, or a table with columns named id, sequence and EC.",
        head[: len(head) - len(start)].count("\n") + 1,
    )
