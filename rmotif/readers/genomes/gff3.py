"""The CDS features of a genome's GFF3, as Prodigal, Prokka, Bakta, NCBI and funannotate write them."""

import re
from collections.abc import Iterator
from itertools import groupby
from urllib.parse import unquote

from rmotif import ec
from rmotif.readers.records import Gene, SideRecord
from rmotif.readers.source import Source

_REGION = re.compile(r"##sequence-region\s+(\S+)\s+1\s+(\d+)")
_PRODIGAL_ID = re.compile(r"\d+_(\d+)")
_MARKS_OF_A_FRAGMENT = ("start_range", "end_range")


def read(source: Source) -> Iterator[SideRecord]:
    """A CDS in several exons is one record."""
    for _, group in groupby(_coding_lines(source), lambda line: line[0]):
        parts = [part for _, part in group]
        genes = [part.gene for part in parts if part.gene]
        parts[0].gene = genes[0]._replace(
            start=min(gene.start for gene in genes), stop=max(gene.stop for gene in genes)
        )
        parts[0].fragment = any(part.fragment for part in parts)
        yield parts[0]


def feature_lines(source: Source, latest_region: dict[str, int] | None = None) -> Iterator[tuple[int, list[str]]]:
    """The nine columns of each line before the sequences. `latest_region` is kept to the last ##sequence-region."""
    lines = source.lines()
    for number, line in lines:
        if line.startswith(("##FASTA", ">")):
            break
        if line.startswith("#") or not line.strip():
            if latest_region is not None and (region := _REGION.match(line)):
                latest_region.clear()
                latest_region[unquote(region[1])] = int(region[2])
            continue
        cells = line.split("\t", 8)
        if len(cells) < 9:
            raise source.error(f"GFF3 has 9 columns separated by tabs, and this line has {len(cells)}.", number)
        yield number, [unquote(cells[0].strip()), *cells[1:8], cells[8].strip()]
    for _ in lines:  # A truncated archive shows only at its end.
        pass


def attributes_of(column: str) -> dict[str, str]:
    """By key in lower case: the EC number is `ec_number`, `eC_number` or `EC_number`."""
    attributes: dict[str, str] = {}
    for key, _, value in (part.partition("=") for part in column.split(";")):
        key, value = key.strip().lower(), unquote(value.strip())
        attributes[key] = f"{attributes[key]},{value}" if key in attributes else value
    return attributes


def names_of(contig: str, attributes: dict[str, str]) -> list[str]:
    """The ids that a CDS's protein may have in the FASTA file, likeliest first."""
    own_id = attributes.get("id", "")
    prodigal = _PRODIGAL_ID.fullmatch(own_id)
    names = [f"{contig}_{prodigal[1]}"] if prodigal else []
    names += [attributes.get(key, "") for key in ("locus_tag", "protein_id", "id", "transcript_id")]
    names += [re.sub(r"^(?:cds|CDS)[-:.]|\.cds\d*$", "", own_id), *attributes.get("parent", "").split(",")]
    return list(dict.fromkeys(filter(None, names)))


def cds_of(contig: str, attributes: dict[str, str]) -> tuple[str | None, ...]:
    """What the lines of one CDS share. Their IDs may differ, and copies of a gene may have one protein_id."""
    shared = tuple(map(attributes.get, ("protein_id", "parent", "locus_tag")))
    return (contig, *shared) if any(shared) else (contig, attributes.get("id"), attributes.get("transcript_id"))


def ecs_of(attributes: dict[str, str]) -> tuple[str, ...]:
    references = [reference.strip() for reference in attributes.get("dbxref", "").split(",")]
    own = [reference for reference in references if reference.upper().startswith("EC:")]
    return ec.parse(",".join([attributes.get("ec_number", ""), *own]))


def _coding_lines(source: Source) -> Iterator[tuple[object, SideRecord]]:
    """Each CDS line, with what the lines of one CDS share."""
    found = False
    for number, (contig, _, kind, start, stop, _, strand, _, column) in feature_lines(source):
        if kind != "CDS":
            continue
        attributes = attributes_of(column)
        if attributes.get("pseudo", "false").lower() != "false" or "pseudogene" in attributes:
            source.left_out["pseudogenes"] += 1
            continue
        with source.parsing("this CDS", number):
            if not (names := names_of(contig, attributes)):
                raise KeyError("ID")
            gene = Gene(contig, int(start), int(stop), {"+": 1, "-": -1}.get(strand))
            if not 0 < gene.start <= gene.stop < 1 << 62:
                raise ValueError(f"it runs from {start} to {stop}")
            fragment = attributes.get("partial", "00") not in ("00", "false")
            fragment = fragment or any(mark in attributes for mark in _MARKS_OF_A_FRAGMENT)
            side = SideRecord(names, number, ecs=ecs_of(attributes), gene=gene, fragment=fragment)
        found = True
        yield cds_of(contig, attributes), side
    if not found:
        raise source.error("this GFF3 has no CDS features. Give the file that the gene caller wrote.")
