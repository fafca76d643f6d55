"""GenBank and EMBL genomes: each CDS's translation, named by its locus tag.

Biopython parses one feature at a time, so memory does not grow with a chromosome's length.
"""

import re
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from Bio import BiopythonParserWarning
from Bio.GenBank.Scanner import InsdcScanner
from Bio.SeqFeature import Location

from rmotif import ec
from rmotif.readers.records import Organism, Protein
from rmotif.readers.source import MAX_RECORD_BYTES, TOO_LARGE, Source
from rmotif.readers.uniprot import fields as uniprot

_QUALIFIER_COLUMN = 21
Qualifiers = dict[str, list[str]]


@dataclass
class _Contig:
    name: str
    line: int
    organism_lines: list[str] = field(default_factory=list)
    lineage: str = ""
    taxon_id: int | None = None
    names_used: Counter[str] = field(default_factory=Counter)

    def organism(self) -> Organism:
        name = uniprot.scientific_name(" ".join(self.organism_lines)) or ""
        lineage = [step.strip() for step in self.lineage.strip(". ").split(";") if step.strip()]
        # The genus and species can place an organism whose file has no lineage, as Prokka's and Bakta's have not.
        words = name.split()
        lower = [" ".join(words[:count]) for count in ((1, 2) if self.taxon_id else (1, 2, len(words)))]
        return Organism(self.taxon_id, name or None, tuple(dict.fromkeys(filter(None, lineage + lower))))

    def protein_id(self, qualifiers: Qualifiers, start: int, stop: int) -> str:
        """The locus tag. Further isoforms of a gene share it, and go by their protein_id, or are numbered."""
        names = [qualifiers[key][0].replace(" ", "") for key in ("locus_tag", "protein_id") if key in qualifiers]
        names = [*filter(None, names)] or [f"{self.name}_{start}_{stop}"]
        name = next((name for name in names if name not in self.names_used), names[0])
        self.names_used[name] += 1
        return name if self.names_used[name] == 1 else f"{name}_{self.names_used[name]}"


def read(source: Source) -> Iterator[Protein]:
    """A protein's `line` is the first line of its CDS feature."""
    scanner = InsdcScanner()
    for contig, key, line, lines in _features(source):
        with source.parsing(f"this {key} feature", line), warnings.catch_warnings():
            warnings.simplefilter("ignore", BiopythonParserWarning)
            _, location, pairs = scanner.parse_feature(key, lines)
            qualifiers: Qualifiers = {}
            for name, value in pairs:
                qualifiers.setdefault(name, []).append((value or "").strip('"').replace("\n", " ").replace('""', '"'))
            protein = _protein(contig, location, qualifiers) if "translation" in qualifiers else None
            if key == "source" and not contig.taxon_id:
                taxa = [value[6:] for value in qualifiers.get("db_xref", ()) if re.fullmatch(r"taxon:\d{1,9}", value)]
                contig.taxon_id = int(taxa[0]) if taxa else None
                contig.organism_lines = qualifiers.get("organism", contig.organism_lines)[:1]
        if protein:
            protein.line = line
            yield protein
        elif key == "CDS":
            source.left_out["pseudogenes and other CDS without a translation"] += 1


def _protein(contig: _Contig, location: str, qualifiers: Qualifiers) -> Protein:
    place = Location.fromstring(location.replace(" ", ""))
    parts = [part for part in place.parts if not part.ref] or place.parts
    first, last = (parts[-1], parts[0]) if place.strand == -1 else (parts[0], parts[-1])
    start, stop = int(first.start) + 1, int(last.end)
    references = [value for value in qualifiers.get("db_xref", ()) if value.startswith("EC:")]
    return Protein(
        contig.protein_id(qualifiers, start, stop),
        qualifiers["translation"][0].replace(" ", ""),
        description=qualifiers.get("product", [""])[0] or None,
        organism=contig.organism(),
        fragment="<" in location or ">" in location,
        ecs=ec.parse(";".join([*qualifiers.get("EC_number", ()), *references])),
        contig=contig.name,
        gene_start=start,
        gene_stop=stop,
        strand=place.strand,
    )


def _features(source: Source) -> Iterator[tuple[_Contig, str, int, list[str]]]:
    """Each source and CDS feature: its contig, key, first line's number, and lines from the qualifier column on."""
    contig: _Contig | None = None
    section = key = ""
    first = size = 0
    lines: list[str] = []
    for number, line in source.lines():
        if section == "ORIGIN" and not line.startswith("//"):
            continue
        if not (line := line.rstrip()):
            continue
        in_table = line.startswith("FT ") or (section == "FEATURES" and line[0] == " ")
        new_key = line[2:_QUALIFIER_COLUMN].strip() if in_table else ""
        if contig and lines and (new_key or not in_table):
            yield contig, key, first, lines
            lines = []
        if new_key:
            key, first, size = new_key, number, 0
        if in_table:
            if key in ("CDS", "source"):
                lines.append(line[_QUALIFIER_COLUMN:].strip())
                if (size := size + len(line)) > MAX_RECORD_BYTES:
                    raise source.error(TOO_LARGE, first)
        elif line.startswith(("LOCUS ", "ID   ")):
            if contig:
                break
            contig, section = _Contig(_contig_name(line), number), ""
        elif line.startswith("//"):
            contig, section = None, ""
        elif contig:
            section = _read_header_line(contig, line, section)
    if contig:
        raise source.error("this record ends before its `//`. Download or copy the file again.", contig.line)


def _contig_name(line: str) -> str:
    """EMBL gives the accession's version on the ID line; GenBank on a line of its own."""
    name = (line.split()[1:] or ["contig"])[0].rstrip(";")
    version = re.search(r"; SV (\d+);", line)
    return f"{name}.{version[1]}" if version else name


def _read_header_line(contig: _Contig, line: str, section: str) -> str:
    """Note what the line says of the contig. Returns the section that the line is in."""
    code, _, text = line.partition(" ")
    if code in ("OS", "OC"):
        section, text = code, text.strip()
    else:
        section, text = "ORIGIN" if code == "SQ" else code or line[:12].strip() or section, line[12:].strip()
    if section == "VERSION" and re.match(r"\S+\.\d+\b", text):
        contig.name = text.split()[0]
    elif section == "OC" or (section == "ORGANISM" and not line[:12].strip() and (";" in text or text.endswith("."))):
        contig.lineage += " " + text
    elif section in ("OS", "ORGANISM"):
        contig.organism_lines.append(text)
    return section
