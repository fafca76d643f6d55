"""InterPro hits, from InterProScan's formats and from protein2ipr."""

from rmotif.readers.openings import CELL, COMMENTS, SECOND_CELL, XML, Format, Holds

FORMATS = (
    Format(
        "InterProScan XML",
        Holds.SIDE_DATA,
        "interpro.xml",
        rf"{XML}<(?:protein-matches|nucleotide-sequence-matches|results)[\s>]",
        in_columns=True,
    ),
    Format(
        "InterProScan JSON",
        Holds.SIDE_DATA,
        "interpro.json",
        r'[{\[](?s:.*?)"(?:interproscan-version|md5)"',
        in_columns=True,
    ),
    Format(
        "InterProScan TSV",
        Holds.SIDE_DATA,
        "interpro.tsv",
        SECOND_CELL % "[0-9a-fA-F]{32}" + r".*\1.*\1",
        in_columns=True,
    ),
    Format(
        "protein2ipr",
        Holds.SIDE_DATA,
        "interpro.protein2ipr",
        SECOND_CELL % r"IPR\d{6}" + r'.*\1 *"?\d',
        in_columns=True,
    ),
    Format(
        "InterProScan GFF3",
        Holds.SIDE_DATA,
        "interpro.gff3",
        rf"{COMMENTS}{CELL}{CELL}(?:polypeptide|protein_match)\t|(?:#.*\n)*?##interproscan-version",
        in_columns=True,
    ),
)
