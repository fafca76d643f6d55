"""UniProt's flat file, XML and JSON. Its TSV is a table like any other."""

from rmotif.readers.openings import XML, Format, Holds

FORMATS = (
    Format("UniProt XML", Holds.PROTEINS, "uniprot.xml", rf"{XML}<(?:uniprot|entry)[\s>]", in_columns=True),
    Format("UniProt JSON", Holds.PROTEINS, "uniprot.json", r'[{\[](?s:.*?)"primaryAccession"', in_columns=True),
    Format("UniProt flat file", Holds.PROTEINS, "uniprot.flat", r"ID   .* AA\.\s", in_columns=True),
)
