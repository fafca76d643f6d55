"""The lists that name and relate EC numbers, InterPro entries, reactions and pathways."""

from rmotif.readers.openings import COMMENTS, TITLE, Format, Holds

_RHEA = r'"?(?i:RHEA_ID\W+DIRECTION\W+MASTER_ID\W+ID)'
_RHEA_ROW = rf"{_RHEA}\W+\d+\W+\w\w\W+\d+\W+"  # Rhea's files for single databases all have one header.
_LINKS = "vocabularies.rhea:read_links"
_CELL = r'[ "#]*(?i:%s)[ "]*[\t,;|\n]'
_PATHWAY, _STEP = _CELL % r"pathways?(?:[ _-]?(?:id|name))?", _CELL % r"steps?(?:[ _-]?(?:id|name|number|no\.?))?"
_LATER = r"(?:.*[\t,;|])?"

UNIPATHWAY = Format(
    "UniPathway", Holds.VOCABULARY, "vocabularies.unipathway", r"format-version:(?s:.*?)(?i:unipathway|ontology: upa)"
)
PATHWAY_TABLE = Format(
    "pathway definitions",
    Holds.VOCABULARY,
    "vocabularies.pathway_table",
    rf"(?:.*\n){{0,20}}?(?:(?={_LATER}{_PATHWAY}){_LATER}{_STEP}|{_PATHWAY}(?<!\n))",
)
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
    Format("Rhea cross-references", Holds.VOCABULARY, _LINKS, rf"{_RHEA}\W+(?i:DB)\b"),
    Format("Rhea EC numbers", Holds.VOCABULARY, _LINKS, rf"{_RHEA_ROW}\d\.\d+\.\d+\."),
    Format("Rhea KEGG ids", Holds.VOCABULARY, _LINKS, rf"{_RHEA_ROW}R\d{{5}}\b"),
    Format("Rhea MetaCyc ids", Holds.VOCABULARY, _LINKS, rf"{_RHEA_ROW}.*RXN"),
    Format("Rhea directions", Holds.VOCABULARY, "vocabularies.rhea:read_directions", r'"?(?i:RHEA_ID_MASTER\W+RHEA)'),
    UNIPATHWAY,
    PATHWAY_TABLE,
)
