"""Adding ec_number attributes to the CDS features of a GFF3 file."""

import re
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from rmotif.readers.genomes.gff3 import attributes_of, cds_of, ecs_of, feature_lines, names_of
from rmotif.readers.side_data import PRODIGAL_ID, short_id
from rmotif.readers.source import Source
from rmotif.writers.additions import CalledProtein
from rmotif.writers.genome import Edit, Placement

_RESERVED = re.compile(r"[\x00-\x1f\x7f%;=&,]")
_PRODIGAL_START = re.compile(r"# (\d+) # \d+ # ")


@dataclass(frozen=True, slots=True)
class _Feature:
    line: int
    start: int
    product: str | None
    ecs: tuple[str, ...]
    parents: list[str]
    cds: object  # What the lines of one CDS share.


def edits(template: Path, placement: Placement) -> dict[int, Edit]:
    """Each line of a CDS gets the same attributes. Its product and EC numbers may stand on its transcript."""
    coding, transcripts = _read(template, placement.proteins)
    found: dict[int, Edit] = {}
    for protein in placement.proteins:
        parts = coding.get(protein.protein_id, [])
        if parts and _known_start(protein) not in (None, *(part.start for part in parts)):
            placement.differing.add(protein.protein_id)
            continue
        copies = defaultdict(list)  # RefSeq gives identical genes one protein, but each has its own product.
        for part in parts:
            copies[part.cds].append(part)
        for lines in copies.values():
            parents = [transcripts[name] for name in lines[0].parents if name in transcripts]
            found |= _edits_of_cds(protein, lines, parents, placement)
    return found


def _edits_of_cds(
    protein: CalledProtein, parts: list[_Feature], parents: list[_Feature], placement: Placement
) -> dict[int, Edit]:
    own_ecs = [ec for feature in parts + parents for ec in feature.ecs]
    product = next((feature.product for feature in parts + parents if feature.product), None)
    addition = placement.addition(protein, own_ecs, product)
    found: dict[int, Edit] = {}
    if addition.ecs:
        found |= {part.line: partial(_edited, addition.ecs, addition.product) for part in parts}
    if addition.product:
        renamed = [parent for parent in parents if parent.product and parent.product == product]
        found |= {parent.line: partial(_edited, [], addition.product) for parent in renamed}
    return found


def _read(template: Path, proteins: list[CalledProtein]) -> tuple[dict[str, list[_Feature]], dict[str, _Feature]]:
    """The CDS lines of each protein, and the transcripts by their ids."""
    by_name = {}
    for protein in proteins:
        if prodigal := PRODIGAL_ID.search(protein.description or ""):
            by_name[prodigal[1]] = protein.protein_id
        by_name[short_id(protein.protein_id)] = protein.protein_id
    by_name |= {protein.protein_id: protein.protein_id for protein in proteins}

    coding, transcripts = defaultdict(list), {}
    with closing(Source(template)) as source:
        for line, (contig, _, kind, start, *_, column) in feature_lines(source):
            if kind not in ("CDS", "mRNA", "transcript"):
                continue
            attributes = attributes_of(column)
            with source.parsing(f"this {kind}", line):
                parents = attributes.get("parent", "").split(",")
                cds = cds_of(contig, attributes)
                feature = _Feature(line, int(start), attributes.get("product"), ecs_of(attributes), parents, cds)
            if kind != "CDS":
                transcripts[attributes.get("id", f"line {line}")] = feature
            elif attributes.get("pseudo", "false").lower() == "false" and "pseudogene" not in attributes:
                names = (spelling for name in names_of(contig, attributes) for spelling in (name, short_id(name)))
                if name := next((name for name in names if name in by_name), None):
                    coding[by_name[name]].append(feature)
    return coding, transcripts


def _known_start(protein: CalledProtein) -> int | None:
    """Prodigal gives every genome the same IDs, so the place must agree as well."""
    header = _PRODIGAL_START.match(protein.description or "")
    return protein.gene_start or (int(header[1]) if header else None)


def _edited(ecs: list[str], product: str | None, lines: list[str]) -> str:
    text = lines[0].rstrip()
    *columns, column = text.split("\t", 8)
    attributes = column.removesuffix(";").split(";")
    keys = [attribute.partition("=")[0].strip() for attribute in attributes]
    if product:
        named = "product=" + _RESERVED.sub(lambda found: f"%{ord(found[0]):02X}", product)
        if "product" in keys:
            attributes[keys.index("product")] = named
        else:
            attributes.append(named)
    if ecs and "ec_number" in keys:
        place = keys.index("ec_number")
        attributes[place] += ("" if attributes[place].endswith("=") else ",") + ",".join(ecs)
    elif ecs:
        attributes.append("ec_number=" + ",".join(ecs))
    column = ";".join(attributes) + ";" * column.endswith(";")
    return "\t".join([*columns, column]) + lines[0][len(text) :]
