"""The JSON of UniProt's REST service: a search, a stream, an id mapping or one entry."""

from collections.abc import Iterator
from typing import Any

from rmotif import ec
from rmotif.readers.documents import json_records
from rmotif.readers.records import InterProHit, Organism, Protein, Site
from rmotif.readers.source import Source
from rmotif.readers.uniprot import fields as uniprot

_SITE_KINDS = {
    "active site": "active",
    "binding site": "binding",
    "metal binding": "binding",
    "nucleotide binding": "binding",
    "calcium binding": "binding",
}


def read(source: Source) -> Iterator[Protein]:
    for number, record in enumerate(json_records(source), 1):
        with source.parsing(f"entry number {number}"):
            entry = record.get("to", record)
            protein = None if "inactiveReason" in entry else _protein(entry, source)
        if protein:
            yield protein
        else:
            source.left_out["obsolete entries"] += 1


def _protein(entry: dict[str, Any], source: Source) -> Protein:
    names, organism = entry.get("proteinDescription", {}), entry.get("organism", {})
    name = names.get("recommendedName") or (names.get("submissionNames") or [{}])[0]
    reactions = [comment.get("reaction", {}).get("ecNumber") for comment in entry.get("comments", ())]
    references = entry.get("uniProtKBCrossReferences", ())
    kind = entry.get("entryType", "")
    return Protein(
        entry["primaryAccession"],
        entry["sequence"]["value"],
        description=name.get("fullName", {}).get("value"),
        organism=Organism(
            int(organism.get("taxonId") or 0) or None,
            organism.get("scientificName"),
            tuple(organism.get("lineage", ())),
        ),
        reviewed="Swiss-Prot" in kind if kind else None,
        fragment="fragment" in str(names.get("flag")).lower(),
        ecs=[ec.normalise(number) for number in [*_ecs_of_names(names), *reactions] if number],
        sites=list(_sites(entry, source)),
        hits=[InterProHit(reference["id"]) for reference in references if reference["database"] == "InterPro"],
    )


def _ecs_of_names(names: dict[str, Any]) -> Iterator[str]:
    """From every name, also those under `includes` and `contains`."""
    yield from (number["value"] for number in names.get("ecNumbers", ()))
    for value in names.values():
        for part in value if isinstance(value, list) else [value]:
            if isinstance(part, dict):
                yield from _ecs_of_names(part)


def _sites(entry: dict[str, Any], source: Source) -> Iterator[Site]:
    for feature in entry.get("features", ()):
        if not (kind := _SITE_KINDS.get(feature["type"].lower())):
            continue
        location = feature["location"]
        ends = [location["start"], location["end"]]
        if location.get("sequence"):
            source.left_out[uniprot.ON_ISOFORM] += 1
        elif any(end.get("modifier") == "UNKNOWN" or end.get("value") is None for end in ends):
            source.left_out[uniprot.UNPLACED] += 1
        else:
            ligand = feature.get("ligand", {}).get("name")
            yield uniprot.site(kind, int(ends[0]["value"]), int(ends[1]["value"]), feature.get("description"), ligand)
