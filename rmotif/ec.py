"""EC numbers as people write them, and their one normal form: four fields, with `-` for those unknown."""

import re
from functools import lru_cache

_NORMAL = re.compile(r"[1-7]\.(?:-\.-\.-|[1-9]\d?\.(?:-\.-|[1-9]\d?\.(?:-|n?[1-9]\d{0,3})))", re.ASCII)
_PREFIX = re.compile(r"\bE\.?C\.?[\s:=_-]*(?=\d)", re.IGNORECASE)
_SEPARATORS = re.compile(r"[\s;,|()\[\]]+|(?<=[\d-])/(?=\d\.)|\b(?:and)\b")
_NOTHING = {"", "-", "-.-.-.-", "na", "n/a", "#n/a", "nan", "none", "null"}
_DASHES = str.maketrans("\u2010\u2011\u2013\u2014\u2212", "-----")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"(?:\d+[/-]\d+[/-]\d+|\d+\.\d+\.\d{{4}}|\d{{4}}\.\d+\.\d+|0\d\.\d\d\.\d\d|[1-4]\d{{4}}(?:\.0)?"
    rf"|\d+[-. ]+{_MONTH}(?:[-. ]+\d+)?|{_MONTH}[-. ]+\d+(?:,? \d+)?)(?:[ T]\d+:[\d:]+)?",
    re.IGNORECASE,
)

CLASS_NAMES = {
    "1": "oxidoreductase",
    "2": "transferase",
    "3": "hydrolase",
    "4": "lyase",
    "5": "isomerase",
    "6": "ligase",
    "7": "translocase",
}
DATE_ADVICE = (
    "is a date: a spreadsheet has probably converted an EC number such as 1.1.1. "
    "Format the column as text and type the number again."
)


class BadEc(ValueError):
    """Text that is no EC number. The message names the text and the cause."""


def normalise(text: str) -> str:
    """One EC number in its normal form: `2.7.1` is `2.7.1.-`."""
    fields = text.removesuffix(".").lower().split(".")
    if fields[3:] == ["n"]:  # INSDC's mark for a number that is not assigned yet.
        del fields[3]
    ec = ".".join(fields + ["-"] * (4 - len(fields)))
    if not _NORMAL.fullmatch(ec):
        raise _not_an_ec(text)
    return ec


@lru_cache(maxsize=1 << 15)
def parse(text: str) -> tuple[str, ...]:
    """The distinct EC numbers in a cell such as `EC 1.1.1.1; ec:2.7.1`, in order."""
    text = text.strip().translate(_DASHES)
    if _DATE.fullmatch(text):
        raise BadEc(f"{text!r} {DATE_ADVICE}")
    words = [word for word in _SEPARATORS.split(_PREFIX.sub(" ", text)) if word.lower() not in _NOTHING]
    if len(words) > 1 and any(word.isdigit() for word in words):  # 1,1,1,1 is a slip, not four classes.
        raise _not_an_ec(text)
    return tuple(dict.fromkeys(map(normalise, words)))


def _not_an_ec(text: str) -> BadEc:
    return BadEc(f"{text[:40]!r} is not an EC number. Write it like 1.1.1.1, 2.7.1.- or 3.5.1.n3.")
