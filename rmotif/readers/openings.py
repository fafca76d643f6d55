"""How a format is described, and the patterns that the openings of files share."""

from dataclasses import dataclass
from enum import Enum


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
    in_columns: bool = False  # Whether the reader yields Columns (or, for side data, tables), and not single records.


XML = r"(?:<\?(?s:.*?)\?>\s*|<!--(?s:.*?)-->\s*)*+"
COMMENTS = r"(?:[#;!].*\n\s*)*+"
TITLE = r"(?:.*\n){0,8}?"
CELL = r"[^\t\n]*\t"
SECOND_CELL = TITLE + r'[^\t\n]{1,4000}?([\t,;]) *"?%s"? *\1'
