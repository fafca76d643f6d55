"""The lists that name and relate EC numbers and InterPro entries."""

from rmotif.readers.openings import COMMENTS, TITLE, Format, Holds

FORMATS = (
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
        rf"{TITLE}(?i:ENTRY_AC\tENTRY_TYPE)",
    ),
    Format("InterPro tree", Holds.VOCABULARY, "vocabularies.interpro_lists:read_tree", rf"{COMMENTS}IPR\d{{6}}::"),
    Format(
        "interpro2go",
        Holds.VOCABULARY,
        "vocabularies.go_mappings:read_interpro",
        rf"{COMMENTS}InterPro:IPR\d{{6}} .*> GO:",
    ),
    Format("ec2go", Holds.VOCABULARY, "vocabularies.go_mappings:read_ec", rf"{COMMENTS}EC:\S+ > GO:"),
)
