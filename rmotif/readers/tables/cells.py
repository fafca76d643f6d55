"""What single cells of a table mean. A value that cannot be understood is a ValueError that says so."""

import re
import sys
from functools import lru_cache

import pyarrow as pa
import pyarrow.compute as pc

from rmotif import ec
from rmotif.readers.columns import NO_TEXT, Items, after_each, captured
from rmotif.readers.records import Organism
from rmotif.readers.uniprot import fields as uniprot

_SECTIONS = {"reviewed": True, "swiss-prot": True, "unreviewed": False, "trembl": False}
_ANSWERS = (
    dict.fromkeys(("true", "yes", "y", "1", "x"), True)
    | dict.fromkeys(("false", "no", "n", "0"), False)
    | dict.fromkeys(("", "-", "na", "n/a"))
)
_FRAGMENTS = {"fragment": True, "fragments": True, "partial": True, "complete": False, "": False}
_RANKED_ID = re.compile(r"(\d+)(?: \(([^)]*)\))?")
_RANK = re.compile(r" \([a-z ]+\)(?:, |$)")


def reviewed(text: str, status: str) -> bool | None:
    """Old exports call the column Status, which in a lab's table can mean anything."""
    return _flag(text, _SECTIONS) if text else _SECTIONS.get(status)


def fragment(text: str) -> bool | None:
    return _flag(text, _FRAGMENTS)


def spilled_ecs(text: str) -> tuple[str, ...]:
    """EC numbers typed past their own cell. Anything else there is a remark, and so is a number such as 2 or 3.5."""
    try:
        return ec.parse(text) if text.count(".") > 1 else ()
    except ec.BadEc:
        return ()


def interpro_hits(cells: pa.Array) -> pa.Array:
    found = after_each(pc.ascii_upper(cells), "IPR")
    digits = pc.utf8_slice_codeunits(found.values, 0, 6)
    is_entry = pc.and_(pc.ascii_is_decimal(digits), pc.equal(pc.binary_length(digits), 6))
    entries = Items(pc.binary_replace_slice(digits, 0, 0, "IPR"), found.rows).where(is_entry)
    return uniprot.hit_lists(entries, len(cells))


def first_genes(cells: pa.Array) -> pa.Array:
    """UniProt's `Gene Names` has the name, its synonyms and its locus tags, so a gene with no name opens with a tag."""
    names = captured(cells, r"^\s*(?P<x>\S*[^\s;])")
    return pc.if_else(pc.match_substring_regex(names, r"_|\d{4}"), NO_TEXT, names)


@lru_cache(maxsize=1 << 14)
def organism(taxon: str, name: str, ids: str, names: str) -> Organism | None:
    taxon, names = taxon.strip().removesuffix(".0"), names.strip()
    if taxon.lower() in ("-", "na", "n/a"):
        taxon = ""
    if not (taxon or ids or names):
        return None
    numbers, ranks = zip(*found, strict=True) if (found := _RANKED_ID.findall(ids)) else ((), ())
    for number in (taxon, max(numbers, key=len, default="")):
        if not re.fullmatch(r"[0-9]{0,9}", number):
            raise ValueError(f"{number[:40]!r} is not an NCBI taxon id. Give a number such as 562, or nothing.")
    steps = _RANK.split(names) if names.endswith(")") else re.split(r"\s*[,;]\s+|;", names)
    return Organism(
        int(taxon) if taxon else None,
        uniprot.scientific_name(name),
        tuple(map(sys.intern, filter(None, steps))),
        tuple(map(int, numbers)),
        tuple(map(sys.intern, ranks)),
    )


def _flag(text: str, words: dict[str, bool]) -> bool | None:
    try:
        return (_ANSWERS | words)[text.lower().strip(" .\u00a0")]
    except KeyError:
        raise ValueError(f"{text[:40]!r} is neither yes nor no. Write one of those, or rename the column.") from None
