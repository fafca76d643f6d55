"""What UniProt's four formats share, so that one entry gives the same rows in each."""

import re
import sys
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif import ec
from rmotif.readers.columns import (
    NO_TEXT,
    Items,
    after_each,
    captured,
    each_distinct,
    filled,
    mask,
    parsed,
    whole_numbers,
)
from rmotif.readers.records import Organism, Site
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
_COMMON_NAME = re.compile(r" \((?!strain |isolate |serotype |subtype )(?:[^()]|\([^()]*\))*\)")
_normal_ec = lru_cache(maxsize=1 << 14)(ec.normalise)


def ecs_after(opening: str, texts: pa.Array) -> Items:
    """The numbers written `EC=1.1.1.1`, or `(EC 1.1.1.1)` as in TSV and in flat files before 2008."""
    numbers = after_each(texts, opening).apply(captured, r"^(?P<x>\d+\.[\d-]+\.[\d-]+\.(?:n?\d+|-))")
    return normal_ecs(numbers)


def normal_ecs(numbers: Items) -> Items:
    return numbers.apply(lambda texts: parsed(_normal_ec, pa.string(), pc.ascii_trim_whitespace(texts)))


def hit_lists(entries: Items, count: int) -> pa.Array:
    """UniProt gives no positions."""
    nowhere = pa.nulls(len(entries.rows), pa.int32())
    hits = pa.StructArray.from_arrays([entries.values, nowhere, nowhere], type=RECORDS.field("hits").type.value_type)
    return Items(hits, entries.rows).lists(count)


def organisms(taxa: pa.Array, names: pa.Array, lineages: pa.Array) -> tuple[list[Organism], pa.Array]:
    """The distinct ones, and which of them each entry has. A lineage has `; ` between its names."""
    return each_distinct(_organism, taxa, names, lineages)


@lru_cache(maxsize=1 << 14)
def _organism(taxon: str, name: str, lineage: str) -> Organism:
    if not re.fullmatch(r"[0-9]{0,9}", taxon := taxon.removesuffix(".0")):
        raise ValueError(f"{taxon[:40]!r} is not an NCBI taxon id")
    return Organism(int(taxon or 0) or None, name or None, tuple(map(sys.intern, filter(None, lineage.split("; ")))))


def first_names(names: pa.Array) -> pa.Array:
    """Without the EC numbers, alternative names and parts that follow."""
    rest = r"(?s)(?: \(EC \d| \[(?:Includes|Cleaved into|Contains):| \(Fragments?\)).*"
    return filled(pc.ascii_trim(pc.replace_substring_regex(names, rest, ""), " ."))


class Features(NamedTuple):
    """The features of many entries, as text. A position that is unknown is null."""

    rows: np.ndarray
    kinds: pa.Array  # Null for those that are no sites.
    isoforms: pa.Array
    starts: pa.Array
    stops: pa.Array
    notes: pa.Array
    ligands: pa.Array


def kinds_of(types: pa.Array, kinds: dict[str, str]) -> pa.Array:
    return pa.array(kinds.values()).take(pc.index_in(types, pa.array(kinds)))


def site_lists(features: Features, count: int, left_out: Counter[str]) -> pa.Array:
    """A site is described by its ligand, else by its note."""
    is_site, on_isoform = mask(features.kinds.is_valid()), mask(filled(features.isoforms).is_valid())
    is_placed = mask(pc.and_(features.starts.is_valid(), features.stops.is_valid()))
    left_out[ON_ISOFORM] += int((is_site & on_isoform).sum())
    left_out[UNPLACED] += int((is_site & ~on_isoform & ~is_placed).sum())
    kept = is_site & ~on_isoform & is_placed
    kinds, _, starts, stops, notes, ligands = (column.filter(kept) for column in features[1:])
    rows, ligands = features.rows[kept], filled(ligands)
    notes = parsed(_without_evidence, pa.string(), pc.if_else(ligands.is_valid(), NO_TEXT, notes))
    ends = [Items(texts, rows).apply(whole_numbers).values for texts in (starts, stops)]
    kind = RECORDS.field("sites").type.value_type
    return Items(pa.StructArray.from_arrays([kinds, *ends, pc.coalesce(ligands, notes)], type=kind), rows).lists(count)


@lru_cache(maxsize=1 << 14)
def _without_evidence(note: str) -> str | None:
    """Old releases wrote it in the note."""
    return _QUALIFIER.sub("", note).strip(" .;") or None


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
            note = found[1] if (found := _NOTE.search(rest)) else "" if rest.startswith(";") else rest
            sites.append(Site(SITE_KINDS[key], int(start), int(stop or start), _without_evidence(note)))
    return sites


@lru_cache(maxsize=1 << 14)
def scientific_name(organism: str) -> str | None:
    """`Homo sapiens (Human)` without its common name; a strain stays."""
    return _COMMON_NAME.sub("", organism).strip().removesuffix(".") or None
