"""UniProt's flat file, with features in the layout before release 2019_11 or since."""

import io
import re
from collections.abc import Iterator
from typing import Any

from Bio import SwissProt
from Bio.SeqFeature import UnknownPosition

from rmotif.readers.records import InterProHit, Organism, Protein, Site
from rmotif.readers.source import Source
from rmotif.readers.uniprot import fields as uniprot

_ALWAYS_WANTED = {"ID", "AC", "DE", "OS", "OC", "OX", "  "}
_NAME = re.compile(r"(?:RecName|SubName): Full=(.*?)(?: ?\{ECO:[^}]*\})?;(?: |$)")
_FRAGMENT = re.compile(r"Flags:[^=]*\bFragments?\b|\(Fragments?\)", re.IGNORECASE)
_EVIDENCE = re.compile(r" ?\{[^}]*\}")


def read(source: Source) -> Iterator[Protein]:
    for first, lines in source.entries():
        with source.parsing("this entry", first):
            protein = _protein(SwissProt.read(io.StringIO("\n".join([*_wanted(lines), "//\n"]))), source)
        protein.line = first
        yield protein


def _wanted(lines: list[str]) -> Iterator[str]:
    """Most of an entry is references and cross-references: slow to parse, and changed from release to release."""
    in_wanted_part = False
    for line in lines:
        code = line[:2]
        if code == "DR":
            if line.startswith("DR   InterPro;"):
                yield line
        elif code in _ALWAYS_WANTED:
            yield line
        elif code in ("FT", "CC"):
            if line[5:6].strip():
                in_wanted_part = line[5:13].rstrip() in uniprot.SITE_KINDS or line.startswith("CC   -!- CATALYTIC")
            if in_wanted_part:
                yield line


def _protein(record: Any, source: Source) -> Protein:
    if len(record.sequence) != record.sequence_length:
        raise ValueError(f"its ID line says {record.sequence_length} residues and it has {len(record.sequence)}")
    name = _NAME.search(record.description)
    reactions = re.findall(r"EC=\S+", " ".join(record.comments))
    return Protein(
        record.accessions[0],
        record.sequence,
        description=name[1] if name else uniprot.first_name(record.description),
        organism=Organism(
            int(record.taxonomy_id[0]) if record.taxonomy_id else None,
            uniprot.scientific_name(_EVIDENCE.sub("", record.organism)),
            tuple(record.organism_classification),
        ),
        reviewed=record.data_class in ("Reviewed", "STANDARD"),
        fragment=bool(_FRAGMENT.search(record.description)),
        ecs=uniprot.ecs_in(" ".join([record.description, *reactions]), in_brackets=not name),
        sites=list(_sites(record, source)),
        hits=[InterProHit(reference[1]) for reference in record.cross_references],
    )


def _sites(record: Any, source: Source) -> Iterator[Site]:
    for feature in record.features:
        place, qualifiers = feature.location, feature.qualifiers
        if place.ref:
            source.left_out[uniprot.ON_ISOFORM] += 1
        elif isinstance(place.start, UnknownPosition) or isinstance(place.end, UnknownPosition):
            source.left_out[uniprot.UNPLACED] += 1
        else:
            note = qualifiers.get("note") or qualifiers.get("description")
            kind = uniprot.SITE_KINDS[feature.type]
            yield uniprot.site(kind, int(place.start) + 1, int(place.end), note, qualifiers.get("ligand"))
