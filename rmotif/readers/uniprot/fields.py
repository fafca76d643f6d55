"""What UniProt's four formats share, so that one entry gives the same rows in each."""

import re
from collections import Counter

import pyarrow as pa
import pyarrow.compute as pc

from rmotif import ec
from rmotif.readers.columns import BadValue, Items, after_each, captured, filled, parsed
from rmotif.readers.records import Site
from rmotif.schemas import RECORDS

# Since release 2022_03, BINDING has absorbed the three after it.
SITE_KINDS = {
    "ACT_SITE": "active",
    "BINDING": "binding",
    "METAL": "binding",
    "NP_BIND": "binding",
    "CA_BIND": "binding",
}
ON_ISOFORM = "sites on another isoform"
OBSOLETE = "obsolete entries"
UNPLACED = "sites at an unknown position"

_EC = re.compile(r"(EC=|\(EC )(\d+\.[\d-]+\.[\d-]+\.(?:n?\d+|-))")
_QUALIFIER = re.compile(r"\s*\{ECO:[^}]*\}|\s*\(?\b(?:By similarity|Potential|Probable)\)?(?=\.*$)")
_KEY = "|".join(SITE_KINDS)
_QUOTED = r'"(.*?)"(?=\s*(?:;\s*(?:/\w+=|(?:' + _KEY + r") |$)|$))"
_POSITION = r"[<>?]?(\d{0,9})"
_FEATURE = re.compile(
    rf"({_KEY}) +(?:([\w-]+):)?(?=[\d<>?]){_POSITION}(?:(\.\.| +(?=[\d<>?])){_POSITION})?"
    rf'((?:;\s*/\w+=".*?"(?=\s*(?:;\s*(?:/\w+=|(?:{_KEY}) |$)|$)))+|.*?(?=;\s*(?:{_KEY}) |$))'
)
_NOTE = re.compile(rf"/note={_QUOTED}")
_LIGAND = re.compile(rf"/ligand={_QUOTED}")
_AFTER_FIRST_NAME = re.compile(r" \(EC \d| \[(?:Includes|Cleaved into|Contains):| \(Fragments?\)")
_COMMON_NAME = re.compile(r" \((?!strain |isolate |serotype |subtype )(?:[^()]|\([^()]*\))*\)")


def ecs_in(text: str, *, in_brackets: bool) -> list[str]:
    """The numbers written `EC=1.1.1.1`, and if asked `(EC 1.1.1.1)`, as in TSV and in flat files before 2008."""
    return [ec.normalise(number) for opening, number in _EC.findall(text) if in_brackets or opening == "EC="]


def ecs_after(opening: str, texts: pa.Array) -> Items:
    """The numbers written `EC=1.1.1.1`, or `(EC 1.1.1.1)` as in TSV and in flat files before 2008."""
    numbers = after_each(texts, opening).apply(captured, r"^(?P<x>\d+\.[\d-]+\.[\d-]+\.(?:n?\d+|-))")
    return normal_ecs(numbers)


def normal_ecs(numbers: Items) -> Items:
    try:
        return Items(parsed(lambda text: ec.normalise(text.strip()), pa.string(), numbers.values), numbers.rows)
    except BadValue as error:
        raise BadValue(str(error), int(numbers.rows[error.row])) from None


def hit_lists(entries: Items, count: int) -> pa.Array:
    """UniProt gives no positions."""
    nowhere = pa.nulls(len(entries.rows), pa.int32())
    hits = pa.StructArray.from_arrays([entries.values, nowhere, nowhere], type=RECORDS.field("hits").type.value_type)
    return Items(hits, entries.rows).lists(count)


def first_names(names: pa.Array) -> pa.Array:
    """Without the EC numbers, alternative names and parts that follow."""
    rest = r"(?s)(?: \(EC \d| \[(?:Includes|Cleaved into|Contains):| \(Fragments?\)).*"
    return filled(pc.ascii_trim(pc.replace_substring_regex(names, rest, ""), " ."))


def site(kind: str, start: int, stop: int, note: str | None, ligand: str | None = None) -> Site:
    """A site described by its ligand, else by its note without the evidence that old releases wrote there."""
    description = ligand or (_QUALIFIER.sub("", note).strip(" .;") if note else None)
    return Site(kind, start, stop, description or None)


def sites_in_cell(cell: str, left_out: Counter[str]) -> list[Site]:
    """Read `BINDING 5..9; /ligand="ATP"; ...`, or before release 2019_11 `NP_BIND 5 9 ATP. {ECO:...}.; ...`."""
    features = _FEATURE.findall(cell)
    if not features and cell.strip() not in ("", "-", "NA"):
        raise ValueError(f"cannot read the site {cell[:40]!r}. Write it like ACT_SITE 57, or rename the column.")
    sites = []
    for key, isoform, start, is_range, stop, rest in features:
        if isoform:
            left_out[ON_ISOFORM] += 1
        elif not start or (is_range and not stop):
            left_out[UNPLACED] += 1
        elif ligand := _LIGAND.search(rest):
            sites.append(Site(SITE_KINDS[key], int(start), int(stop or start), ligand[1]))
        else:
            note = found[1] if (found := _NOTE.search(rest)) else None if rest.startswith(";") else rest
            sites.append(site(SITE_KINDS[key], int(start), int(stop or start), note))
    return sites


def first_name(names: str) -> str | None:
    return _AFTER_FIRST_NAME.split(names, maxsplit=1)[0].strip(" .") or None


def scientific_name(organism: str) -> str | None:
    """`Homo sapiens (Human)` without its common name; a strain stays."""
    return _COMMON_NAME.sub("", organism).strip().removesuffix(".") or None
