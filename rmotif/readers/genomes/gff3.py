"""The coding sequences of a GFF3 or GTF file, each with what its transcript and its gene say."""

import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from rmotif.readers.genomes import translation
from rmotif.readers.genomes.features import Cds, Part, distinct
from rmotif.readers.genomes.products import ecs_in_text, own_ecs, product_in
from rmotif.readers.source import Source

_EC_KEY = re.compile(r"(?:\w+_)?ec(?:_?(?:number|num|no|id|code)s?)?|enzyme(?:_?code)?")
# Takes the name and bases of each contig in a genome's ##FASTA, after that genome's coding sequences.
OnContigs = Callable[[list[Cds], Iterator[tuple[str, str]]], None]

_GTF_COLUMN = re.compile(r"[^=;\s]+(?:\s+[^=\s]|;?$)")
_GTF_ATTRIBUTE = re.compile(r'([^\s;=]+)[\s=]+(?:"([^"]*)"|([^;,]*))')
_PRODIGAL_ID = re.compile(r"\d+_(\d+)")
_NAMING_KEY = re.compile(r"(?!seq|exon)\w*(?:id|name|alias|accession|locus_tag|xref)|parent|derives_from")
_TEXT_KEYS = ("product", "name", "description", "function", "note", "dbxref", "db_xref", "ontology_term")
_KEYS = {
    *_TEXT_KEYS,
    *("gene", "em_desc", "pseudo", "pseudogene", "partial", "start_range", "end_range", "start_type", "tag"),
    *("exception", "frameshift", "transl_except", "translation", "is_circular"),
    *("transl_table", "translation_table", "genetic_code"),
}
_NO_PARENTS = re.compile(r"(?i).*(?:exon|utr|codon|intron|match|match_part|repeat_region|site)")
_STRANDS = {"+": 1, "1": 1, "+1": 1, "-": -1, "-1": -1}
_LINES_AT_ONCE = 4096
_MOST_OVERLAP = 30  # Bases that two parts of one CDS share at most, as at a frameshift.


class _Line(NamedTuple):
    number: int
    kind: str
    attributes: dict[str, str]


@dataclass
class _Genome:
    """The lines between two `##gff-version` lines. An id holds within one contig."""

    source: Source
    coding: dict[tuple[str, str, int, object], list[tuple[_Line, Part]]] = field(default_factory=dict)
    parents: dict[tuple[str, str], list[_Line]] = field(default_factory=dict)
    has_cds: set[tuple[str, str]] = field(default_factory=set)
    circles: dict[str, int] = field(default_factory=dict)  # The length of each circular contig.
    codes: dict[str, str] = field(default_factory=dict)
    stated_code: str = ""  # Prodigal states it in a comment before each contig.

    def add(self, number: int, cells: list[str]) -> None:
        contig, _, kind, start, stop, _, strand, phase, column = cells
        contig, kind = sys.intern(contig.partition(" ")[0]), kind.strip()
        if kind.upper() != "CDS" and _NO_PARENTS.fullmatch(kind):
            return
        line = _Line(number, kind, attributes := _attributes(column))
        if kind.upper() != "CDS":
            self._add_parent(contig, line, stop)
            return
        part = Part(int(start), int(stop), _STRANDS.get(strand.strip()), int(phase) if phase in ("1", "2") else 0)
        if not 0 < part.start <= part.stop < 1 << 62:
            raise ValueError(f"it runs from {start} to {stop}")
        if self.stated_code:
            self.codes.setdefault(contig, self.stated_code)
        protein = tuple(map(attributes.get, ("protein_id", "proteinid", "locus_tag")))
        for parent in self._transcripts(contig, attributes) or [""]:
            self.has_cds.add((contig, parent))
            own_id = attributes.get("id") or attributes.get("name") or number
            is_prodigal = "partial" in attributes and _PRODIGAL_ID.fullmatch(attributes.get("id", ""))
            alone = None if parent or any(protein) else number if is_prodigal else own_id
            # An id that is defined again, in files joined end to end, is another gene's.
            definition = max(1, len(self.parents.get((contig, parent), ())))
            self.coding.setdefault((contig, parent, definition, alone or protein), []).append((line, part))

    def features(self) -> list[Cds]:
        found, genome = [], object()
        for key in list(self.coding):
            contig, parent, definition, _ = key
            ancestors = self._ancestors(contig, parent, definition)
            for lines in _separate(self.coding.pop(key)):
                found.append(self._cds(contig, parent, lines, ancestors, genome))
        return found

    def _add_parent(self, contig: str, line: _Line, stop: str) -> None:
        attributes = line.attributes
        if attributes.get("is_circular", "").lower() == "true":
            self.circles[contig] = int(stop)
        if line.kind in ("region", "contig", "chromosome") and (code := _code_in(attributes)):
            self.codes[contig] = code
        in_gtf = attributes.get("gene_id" if line.kind == "gene" else "transcript_id")
        if name := attributes.get("id") or in_gtf:
            definitions = self.parents.setdefault((contig, name), [])
            if not definitions or (contig, name) in self.has_cds:
                definitions.append(line)

    def _transcripts(self, contig: str, attributes: dict[str, str]) -> list[str]:
        if parents := attributes.get("parent"):
            if (contig, parents) in self.parents:  # An id may hold an escaped comma.
                return [parents]
            # MetaEuk hangs each part on its exon.
            return [*distinct(re.sub(r"[._:-]exon[._:-]?\d*$", "", name.strip()) for name in parents.split(","))]
        return [] if "id" in attributes else [*distinct(map(attributes.get, ("transcript_id", "gene_id")))][:1]

    def _ancestors(self, contig: str, name: str, definition: int) -> list[_Line]:
        """The transcript, then the gene."""
        found: list[_Line] = []
        while len(found) < 3 and (definitions := self.parents.get((contig, name))):
            found.append(line := definitions[min(definition, len(definitions)) - 1])
            above = line.attributes.get("parent") or line.attributes.get("gene_id", "")
            name = above.partition(",")[0] if above != name else ""
        return found

    def _cds(
        self, contig: str, parent: str, lines: list[tuple[_Line, Part]], ancestors: list[_Line], genome: object
    ) -> Cds:
        own = [line for line, _ in lines]
        family = [own[0], *ancestors]
        said: dict[str, str] = {}  # The nearest line that has an attribute decides.
        for line in reversed(family):
            said |= line.attributes
        parts = self._in_order(contig, [part for _, part in lines], "trans" in said.get("exception", ""))
        strand = parts[0].strand if len({part.strand for part in parts}) == 1 else None
        start, stop = translation.span(parts, strand) if strand else (min(parts).start, max(parts).stop)
        ids = _ids(contig, parent, own[0].attributes, said, ancestors)
        cds = Cds(contig, start, stop, strand, tuple(line.number for line in own), ids or (f"{contig}_{start}_{stop}",))
        cds.genome, cds.parts, cds.gene = genome, parts, said.get("gene") or said.get("gene_name")
        cds.aliases = tuple(name for name in distinct(_aliases(family)) if name not in ids)
        cds.transcript_line = ancestors[0].number if ancestors else None
        cds.product = (
            said.get("product")
            or said.get("em_desc")
            or _function(said.get("name"))
            or _function(said.get("description"))
        )
        self._add_ecs(cds, own + ancestors)
        cds.is_pseudo = any(_is_pseudo(line) for line in family)
        cds.fragment, cds.lacks_start = _partial_marks(own + ancestors[:1], strand, parts[0].phase)
        cds.is_irregular = "exception" in said or "frameshift" in said or (cds.codons % 1 > 0 and not cds.fragment)
        cds.recoded_stop = (
            "U" if "aa:Sec" in (recoded := said.get("transl_except", "")) else "O" * ("aa:Pyl" in recoded)
        )
        cds.translation = own[0].attributes.get("translation")
        if code := _code_in(said) or self.codes.get(contig):
            if not (code.isdecimal() and translation.is_code(int(code))):
                raise self.source.error(f"there is no genetic code {code[:40]!r}. Correct it.", cds.lines[0])
            cds.genetic_code = int(code)
        return cds

    def _in_order(self, contig: str, parts: list[Part], is_trans_spliced: bool) -> list[Part]:
        if len(parts) == 1 or is_trans_spliced or len({part.strand for part in parts}) > 1:
            return parts
        parts = sorted(set(parts), reverse=parts[0].strand == -1)
        crosses = (min(parts).start, max(parts).stop) == (1, self.circles.get(contig))
        return translation.around_origin(parts) if crosses else parts

    def _add_ecs(self, cds: Cds, lines: list[_Line]) -> None:
        found, last = [], None
        for number, _, attributes in lines:
            if attributes is last:
                continue
            last = attributes
            if fields := [value for key, value in attributes.items() if _is_for_ecs(key)]:
                ecs, is_sound = own_ecs(fields, self.source, number)
                found += ecs
                cds.has_bad_ec |= not is_sound
            found += ecs_in_text("\n".join([attributes[key] for key in attributes if key in _TEXT_KEYS]))
        cds.ecs = distinct(found)


def read(source: Source, on_contigs: OnContigs | None = None) -> Iterator[Cds]:
    """Pseudogenes too."""
    genome, lines = _Genome(source), source.lines()
    pending: list[tuple[int, str]] = []
    features: list[Cds] = []  # Since the last ##FASTA.

    def sequences(first: str) -> Iterator[str]:
        some = [first]
        for number, line in lines:
            if line[:1] == "#" or ("\t" in line and line.count("\t") >= 8):
                pending.append((number, line))
                break
            some.append(line)
            if len(some) == _LINES_AT_ONCE:
                yield "\n".join(some) + "\n"
                some = []
        yield "\n".join(some) + "\n"

    while numbered := pending.pop() if pending else next(lines, None):
        number, line = numbered
        if line.startswith(("##FASTA", ">", "##gff-version")):
            features += genome.features()
            genome = _Genome(source)
            if not line.startswith("##gff"):
                texts = sequences(line if line.startswith(">") else "")
                if on_contigs:
                    on_contigs(features, translation.contigs(texts))
                for _ in texts:
                    pass
                yield from features
                features = []
        elif line.startswith("#"):
            if stated := re.search(r"\btransl_table=(\d+)", line):
                genome.stated_code = stated[1]
        elif line.strip():
            cells = _cells(line, source, number)
            try:
                genome.add(number, cells)
            except ValueError as error:
                raise source.unreadable(f"this {cells[2][:40]}", error, number) from None
    yield from features + genome.features()


def is_gtf(column: str) -> bool:
    return _GTF_COLUMN.match(column) is not None


@lru_cache(maxsize=64)  # The lines of one CDS often have the same.
def _attributes(column: str) -> dict[str, str]:
    """Those that matter here, by key in lower case: the EC number is `ec_number`, `eC_number` or `EC_number`."""
    if not is_gtf(column):
        if column.startswith("gene_id=") and ";" not in column:  # GeneMark parts them with commas.
            column = column.replace(", ", ";")
        triples = [part.partition("=") for part in column.split(";")]
    elif not (triples := [(key, "", quoted or bare) for key, quoted, bare in _GTF_ATTRIBUTE.findall(column)]):
        return {"id": column.strip(".;")}  # AUGUSTUS gives a gene or transcript its bare id.
    attributes: dict[str, str] = {}
    for written, sign, value in triples:
        if key := _wanted(written):
            value = unquote(value.strip()) if sign and "%" in value else value.strip()
            attributes[key] = f"{attributes[key]},{value}" if key in attributes else value
    return attributes


@lru_cache(maxsize=1024)
def _wanted(written: str) -> str | None:
    key = written.strip().lower()
    return key if key in _KEYS or _is_naming(key) or _is_for_ecs(key) else None


@lru_cache(maxsize=1024)
def _is_naming(key: str) -> bool:
    return _NAMING_KEY.fullmatch(key) is not None


@lru_cache(maxsize=1024)
def _is_for_ecs(key: str) -> bool:
    return _EC_KEY.fullmatch(key) is not None


def _cells(line: str, source: Source, number: int) -> list[str]:
    cells = line.split("\t", 8)
    if len(cells) < 9:
        problem = f"{source.format.name} has 9 columns separated by tabs, and this line has {len(cells)}."
        raise source.error(problem, number)
    return [unquote(cells[0].strip()), *cells[1:8], cells[8].strip()]


def _separate(lines: list[tuple[_Line, Part]]) -> list[list[tuple[_Line, Part]]]:
    """Lines of one parent that overlap are not one CDS: they are told apart by their ids, or else stand alone."""

    def overlap(some: list[tuple[_Line, Part]]) -> bool:
        return any(one.stop - other.start > _MOST_OVERLAP for one, other in pairwise(sorted({p for _, p in some})))

    if len(lines) == 1 or not overlap(lines):
        return [lines]
    by_id: dict[str | None, list[tuple[_Line, Part]]] = {}
    for line in lines:
        by_id.setdefault(line[0].attributes.get("id"), []).append(line)
    return [group for some in by_id.values() for group in ([[line] for line in some] if overlap(some) else [some])]


def _ids(
    contig: str, parent: str, own: dict[str, str], said: dict[str, str], ancestors: list[_Line]
) -> tuple[str, ...]:
    prodigal = _PRODIGAL_ID.fullmatch(own.get("id", "")) if not parent else None
    is_transcript = not ancestors or ancestors[0].kind != "gene"
    return distinct(
        [
            own.get("locus_tag") or said.get("locus_tag", "") * (not is_transcript),
            prodigal and f"{contig}_{prodigal[1]}",
            own.get("protein_id"),
            parent * is_transcript,
            own.get("id"),
            parent,
            said.get("proteinid"),
        ]
    )


def _aliases(family: list[_Line]) -> Iterator[str]:
    for line in family:
        for key, value in line.attributes.items():
            if _is_naming(key) and not (key == "parent" and "," in value):  # Those are its siblings too.
                yield from (name for name in value.split(",") if " " not in name)


def _function(text: str | None) -> str | None:
    """RAST gives the product as the Name, where others give an id or a gene symbol."""
    if not text or not (" " in text or re.fullmatch(r"[A-Za-z][a-z-]{5,}", text)):
        return None
    return None if " prediction " in text else product_in("", text.partition(" [Source:")[0])


def _code_in(attributes: dict[str, str]) -> str | None:
    return attributes.get("transl_table") or attributes.get("translation_table") or attributes.get("genetic_code")


def _is_pseudo(line: _Line) -> bool:
    attributes = line.attributes
    is_marked = attributes.get("pseudo", "false").lower() != "false" or "pseudogene" in attributes
    return is_marked or line.kind.startswith("pseudogen")


def _partial_marks(lines: list[_Line], strand: int | None, phase: int) -> tuple[bool | None, bool]:
    """Whether the CDS is a fragment, if the file says, and whether it is its start that is missing."""
    marks, left, right, lacks_start = set(), False, False, phase > 0
    for _, kind, attributes in lines:
        tags = attributes.get("tag", "")
        lacks_start |= "cds_start_NF" in tags
        marks |= {"true"} if "cds_end_NF" in tags else set()
        if kind.upper() == "CDS":  # A partial transcript may lack no more than a UTR.
            mark = attributes.get("partial")
            marks |= set() if mark is None else {mark.lower()}
            left |= "start_range" in attributes or mark in ("10", "11")
            right |= "end_range" in attributes or mark in ("01", "11")
            lacks_start |= "5" in (mark or "") or attributes.get("start_type") == "Edge"
    lacks_start |= right if strand == -1 else left
    is_partial = lacks_start or left or right or bool(marks - {"00", "0", "false", "no"})
    return is_partial or (False if marks else None), lacks_start
