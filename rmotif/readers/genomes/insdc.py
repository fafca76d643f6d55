"""GenBank and EMBL genomes, a feature at a time, and GenPept's proteins."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from rmotif.readers.genomes.features import Cds, Ids, Part, distinct
from rmotif.readers.genomes.products import ecs_in_text, own_ecs
from rmotif.readers.genomes.translation import span
from rmotif.readers.records import Organism, Protein
from rmotif.readers.source import MAX_RECORD_BYTES, TOO_LARGE, Source
from rmotif.readers.uniprot import fields as uniprot

_RANGE = re.compile(r"(complement\()?([\w.]+:)?[<>]?(\d{1,18})(?:(?:\.\.?|\^)[<>]?(\d{1,18}))?")
_LOCATION = re.compile(r"(?:(?:complement|join|order)\(|[\w.]+:|[\d.<>^,)])+")
_QUALIFIER_COLUMN = 21
Qualifiers = dict[str, list[str]]


@dataclass
class _Contig:
    name: str
    line: int
    organism_lines: list[str] = field(default_factory=list)
    lineage: str = ""
    taxon_id: int | None = None
    genome: object = field(default_factory=object)
    definition: str = ""
    residues: list[str] | None = None  # Kept only for GenPept, where the record is a protein.

    def organism(self) -> Organism:
        name = uniprot.scientific_name(" ".join(self.organism_lines)) or ""
        lineage = [step.strip() for step in self.lineage.strip(". ").split(";") if step.strip()]
        # The genus and species can place an organism whose file has no lineage, as Prokka's and Bakta's have not.
        words = name.split()
        lower = [" ".join(words[:count]) for count in ((1, 2) if self.taxon_id else (1, 2, len(words)))]
        return Organism(self.taxon_id, name or None, tuple(dict.fromkeys(filter(None, lineage + lower))))


def read(source: Source) -> Iterator[Protein]:
    """A protein's `line` is the first line of its CDS feature."""
    for contig, cds in _coding(source):
        if cds.is_pseudo:
            source.left_out["pseudogenes and other CDS without a translation"] += 1
            continue
        protein = Protein(cds.ids[0], cds.translation or "", cds.lines[0], cds.product, contig.organism())
        protein.ecs, protein.gene, protein.fragment = cds.ecs, cds.gene, cds.fragment
        protein.contig, protein.gene_start, protein.gene_stop = cds.contig, cds.start, cds.stop
        protein.strand = cds.strand
        yield protein


def coding_sequences(source: Source) -> Iterator[Cds]:
    """Those with a protein, whose id is the first of theirs."""
    return (cds for _, cds in _coding(source) if not cds.is_pseudo)


def read_genpept(source: Source) -> Iterator[Protein]:
    found: Qualifiers = {}
    is_partial = False
    for record, key, line, lines in _features(source, ("Protein", "CDS")):
        if key != "//":
            location, qualifiers = _parsed(lines)
            is_partial |= re.search("[<>]", location + "".join(qualifiers.get("coded_by", ()))) is not None
            for name, values in qualifiers.items():
                found.setdefault(name, []).extend(values)
            continue
        definition = re.sub(r"(?: \[[^\[\]]*\])?\.$", "", record.definition.strip())
        product = found.get("product", [definition])[0] or None
        protein = Protein(record.name, "".join(record.residues or ()), line, product, record.organism())
        protein.ecs, _ = _ecs(found, source, line)
        protein.gene, protein.fragment = found.get("gene", [""])[0] or None, is_partial or ", partial" in definition
        yield protein
        found, is_partial = {}, False


def _coding(source: Source) -> Iterator[tuple[_Contig, Cds]]:
    ids = Ids()
    for contig, key, line, lines in _features(source, ("CDS",)):
        if key == "CDS":
            with source.parsing("this CDS feature", line):
                cds = _cds(contig, *_parsed(lines), source, line)
            if not cds.is_pseudo:
                cds.ids = distinct([ids.choose(cds), *cds.ids])
            yield contig, cds


def _cds(contig: _Contig, location: str, qualifiers: Qualifiers, source: Source, line: int) -> Cds:
    def first(key: str) -> str:
        return qualifiers.get(key, [""])[0]

    if "translation" not in qualifiers or "pseudo" in qualifiers or "pseudogene" in qualifiers:
        return Cds(contig.name, 0, 0, None, (line,), (), is_pseudo=True)
    parts = _parts(location)
    strand = parts[0].strand if len({part.strand for part in parts}) == 1 else None
    start, stop = span(parts, strand)
    locus_tag, protein_id = first("locus_tag").replace(" ", ""), first("protein_id").replace(" ", "")
    references = qualifiers.get("db_xref", [])
    # funannotate knows a protein by its transcript, and RAST by its SEED id.
    transcript = re.search(rf"[:|]({re.escape(locus_tag)}-T\d+)$", protein_id) if "-T" in protein_id else None
    seed = next((reference.partition(":")[2] for reference in references if ":fig|" in reference), None)
    ids = distinct([transcript and transcript[1], locus_tag, protein_id, seed]) or (f"{contig.name}_{start}_{stop}",)
    cds = Cds(contig.name, start, stop, strand, (line,), ids, distinct([*references, first("old_locus_tag")]))
    cds.genome, cds.parts, cds.translation = contig.genome, parts, first("translation").replace(" ", "")
    cds.product, cds.gene = first("product") or None, first("gene") or None
    cds.fragment = "<" in location or ">" in location
    cds.ecs, cds.has_bad_ec = _ecs(qualifiers, source, line)
    return cds


def _ecs(qualifiers: Qualifiers, source: Source, line: int) -> tuple[tuple[str, ...], bool]:
    """And whether one was malformed."""
    ecs, is_sound = own_ecs(qualifiers.get("ec_number", ()), source, line)
    texts = (text for key in ("db_xref", "product", "function", "note") for text in qualifiers.get(key, ()))
    return distinct([*ecs, *ecs_in_text("\n".join(texts))]), not is_sound


def _parts(location: str) -> list[Part]:
    """In the order of translation, without those on other records."""
    ranges = _RANGE.findall(location.removeprefix("complement(")) if _LOCATION.fullmatch(location) else []
    if not ranges:
        raise ValueError(f"{location[:40]!r} is no location")
    strand = -1 if location.startswith("complement(") else 1
    ranges = [found for found in ranges if not found[1]] or ranges
    parts = [Part(int(low), int(high or low), -strand if turned else strand) for turned, _, low, high in ranges]
    return parts[::strand]


def qualifier_lines(lines: list[str]) -> list[list[int]]:
    """The places of the lines of a feature's location and then of each qualifier. The lines have no margin."""
    groups: list[list[int]] = []
    quoted = False
    for place, line in enumerate(lines):
        if not groups or (not quoted and line.startswith("/")):
            groups.append([])
            quoted = '="' in line and not line.partition('="')[2].endswith('"')
        elif line.endswith('"'):
            quoted = False
        groups[-1].append(place)
    return groups


def _parsed(lines: list[str]) -> tuple[str, Qualifiers]:
    """A feature's location, and its qualifiers by their names in lower case."""
    location, *texts = (" ".join(lines[group[0] : group[-1] + 1]) for group in qualifier_lines(lines))
    qualifiers: Qualifiers = {}
    for name, _, value in (text[1:].partition("=") for text in texts):
        qualifiers.setdefault(name.lower(), []).append(value.removeprefix('"').removesuffix('"').replace('""', '"'))
    return location.replace(" ", ""), qualifiers


def _read_source(contig: _Contig, lines: list[str]) -> None:
    _, qualifiers = _parsed(lines)
    taxa = [value[6:] for value in qualifiers.get("db_xref", ()) if re.fullmatch(r"taxon:\d{1,9}", value)]
    contig.taxon_id = int(taxa[0]) if taxa else None
    contig.organism_lines = qualifiers.get("organism", contig.organism_lines)[:1]


def _features(source: Source, keys: tuple[str, ...]) -> Iterator[tuple[_Contig, str, int, list[str]]]:
    """Each feature with one of the keys, and each record's `//`.

    It comes with its contig, its key, its first line's number, and its lines from the qualifier column on.
    """
    contig: _Contig | None = None
    section = key = ""
    first = size = 0
    lines: list[str] = []
    for number, line in source.lines():
        if section == "ORIGIN" and not line.startswith("//"):
            if contig and contig.residues is not None:
                contig.residues.append(line)
            continue
        if not (line := line.rstrip()):
            continue
        in_table = line.startswith("FT ") or (section == "FEATURES" and line[0] == " ")
        new_key = line[2:_QUALIFIER_COLUMN].strip() if in_table else ""
        if contig and lines and (new_key or not in_table):
            if key != "source":
                yield contig, key, first, lines
            elif not contig.taxon_id:
                _read_source(contig, lines)
            lines = []
        if new_key:
            key, first, size = new_key, number, 0
        if in_table:
            if key in keys or key == "source":
                lines.append(line[_QUALIFIER_COLUMN:].strip())
                if (size := size + len(line)) > MAX_RECORD_BYTES:
                    raise source.error(TOO_LARGE, first)
        elif line.startswith(("LOCUS ", "ID   ")):
            if contig:
                break
            contig, section = _Contig(_contig_name(line), number), ""
            contig.residues = [] if "Protein" in keys else None
        elif line.startswith("//"):
            if contig:
                yield contig, "//", contig.line, []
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
    elif section == "DEFINITION":
        contig.definition += " " + text
    elif section == "OC" or (section == "ORGANISM" and not line[:12].strip() and (";" in text or text.endswith("."))):
        contig.lineage += " " + text
    elif section in ("OS", "ORGANISM"):
        contig.organism_lines.append(text)
    return section
