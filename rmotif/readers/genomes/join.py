"""The one join between proteins and coding sequences, for readers and writers alike.

A protein's id, the pieces of its id and the tags in its header name candidates, and so do its place and its sequence.
Each is checked against all else that is known. What remains must be one CDS.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from functools import lru_cache
from string import digits
from typing import NamedTuple

import pyarrow as pa

from rmotif.readers.genomes.features import Cds

_KIND = re.compile(r"^(?:cds|rna|mrna|gene|transcript|protein|pep|id)[-_:.]|[._:-](?:cds|mrna)$", re.IGNORECASE)
_ENDING = re.compile(r"(?:\.\d+|[._-](?:p\d*|pep|protein))$", re.IGNORECASE)  # A version, or a mark of the protein.
_TAG = re.compile(r"\b\w*?(?:id|tag|transcript|gene|locus|parent|name|accession)[=:]([^\s;\]]+)", re.IGNORECASE)
_NCBI_PLACE = re.compile(r"\[location=(?:complement\(|join\()*<?(\d+)\.\.(?:[^\]]*\.\.)?>?(\d+)\)*\]")
_ACCESSION = re.compile(r"(?:[ANWXYZ]P_\d+|[A-Z]{3}\d{5,7})\.\d+")  # It stands for one sequence.
_PRODIGAL = re.compile(r"# \d+ # \d+ # ")
_STOP_CODON = 3  # Formats differ in whether a CDS includes it.
_SPECIFIC = 16  # A token that more features share, such as the name of a portal, names no candidates.
_SAME_PROTEIN = 0.97  # Share of equal residues; start codons and recoded ones may differ.
_FRAMESHIFT_SLACK = 0.1  # Share of its length by which a protein may differ from an irregular CDS.
_MANY = 10


class Header(NamedTuple):
    """What is known of a protein."""

    protein_id: str
    description: str | None = None
    sequence: str | None = None
    contig: str | None = None
    gene_start: int | None = None
    gene_stop: int | None = None
    strand: int | None = None


class Link(IntEnum):
    """How a protein found its CDS, weakest first."""

    SEQUENCE = 1
    TOKEN = 2
    PLACE = 3
    ID = 4


class Match(NamedTuple):
    """Several CDS are copies of a gene that share a protein's accession, or transcripts that differ in their UTRs."""

    features: list[Cds]
    link: Link


def headers(table: pa.Table) -> Iterator[Header]:
    absent = [None] * len(table)
    columns = [table[name].to_pylist() if name in table.column_names else absent for name in Header._fields]
    return map(Header._make, zip(*columns, strict=True))


@dataclass
class Outcomes:
    """How many proteins have joined, and why others have not."""

    joined: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    examples: dict[str, str] = field(default_factory=dict)

    def fail(self, outcome: str, example: str) -> None:
        self.counts[outcome] += 1
        self.examples.setdefault(outcome, example)

    @property
    def is_mismatch(self) -> bool:
        """Whether the proteins are another annotation's. Of thousands of those, a few fit by chance."""
        contradicted = self.counts[CONTRADICTED]
        return contradicted >= _MANY and contradicted > self.joined

    @property
    def example(self) -> str:
        return self.examples.get(CONTRADICTED) or next(iter(self.examples.values()), "")

    @property
    def summary(self) -> str:
        return "; ".join(f"{count:,} {outcome}" for outcome, count in self.counts.items())

    def notes(self, name: str) -> list[str]:
        return [
            f"{name}: {count:,} proteins {outcome}, and are left unjoined. For example, {self.examples[outcome]}."
            for outcome, count in self.counts.items()
        ]


ABSENT, CONTRADICTED, AMBIGUOUS = "have no CDS", "do not fit the CDS that has their name", "fit more than one CDS"


class Join:
    def __init__(self, features: Iterable[Cds]) -> None:
        self.features = list(features)
        self.outcomes = Outcomes()
        self._contigs = {cds.contig for cds in self.features}
        self._by_id = self._index((name, cds) for cds in self.features for name in cds.ids)
        # The other indexes are made when first needed, which for most files is never.
        self._indexes: dict[Link, dict[object, list[Cds]]] = {}

    def match(self, protein: Header) -> Match | None:
        """Each protein is asked for once, and counted."""
        protein = _with_place(protein)
        problem = None
        for link, candidates in self._candidates(protein):
            problems = {cds: self._problem(protein, cds, link) for cds in candidates}
            fitting = [cds for cds in problems if not problems[cds]]
            # Once the CDS with its own id is ruled out, a mere token is no evidence.
            if fitting and not (problem and link == Link.TOKEN):
                return self._best(protein, fitting, link)
            if link in (Link.ID, Link.TOKEN) and problems and not problem and not fitting:
                cds = candidates[0]
                problem = f"{protein.protein_id!r} {problems[cds]} (line {cds.lines[0]})"
        self.outcomes.fail(CONTRADICTED if problem else ABSENT, problem or f"{protein.protein_id!r} has no CDS")
        return None

    def _candidates(self, protein: Header) -> Iterator[tuple[Link, list[Cds]]]:
        yield Link.ID, self._by_id.get(protein.protein_id, [])
        if protein.contig and protein.gene_start:
            yield Link.PLACE, self._by(Link.PLACE).get((protein.gene_start, protein.gene_stop), [])
        by_token = self._by(Link.TOKEN)
        named = [by_token[token] for token in _tokens(protein) if token in by_token]
        most = max(_SPECIFIC, min(map(len, named), default=0)) if any(len(n) < _SPECIFIC**2 for n in named) else 0
        yield Link.TOKEN, list(dict.fromkeys(cds for some in named if len(some) <= most for cds in some))
        if protein.sequence:
            yield Link.SEQUENCE, self._by(Link.SEQUENCE).get(hash(protein.sequence[1:]), [])

    def _by(self, link: Link) -> dict[object, list[Cds]]:
        if link not in self._indexes:
            keys = {Link.PLACE: _place_keys, Link.TOKEN: _names, Link.SEQUENCE: _sequence_keys}[link]
            self._indexes[link] = self._index((key, cds) for cds in self.features for key in keys(cds))
        return self._indexes[link]

    @staticmethod
    def _index(pairs: Iterable[tuple[object, Cds]]) -> dict[object, list[Cds]]:
        index = defaultdict(list)
        for key, cds in pairs:
            index[key].append(cds)
        return dict(index)

    def _problem(self, protein: Header, cds: Cds, link: Link) -> str | None:
        """What speaks against this CDS, if anything does."""
        is_copy = protein.protein_id in cds.ids and _ACCESSION.fullmatch(protein.protein_id)
        is_placed = protein.gene_start and not is_copy and link != Link.SEQUENCE
        if is_placed:
            if not self._is_on_contig(protein, cds, link) or not _is_at(protein, cds):
                place = f"{protein.contig or ''}:{protein.gene_start}-{protein.gene_stop}".lstrip(":")
                return f"is at {place}, and that CDS at {cds.contig}:{cds.start}-{cds.stop}"
            if not cds.translation and _PRODIGAL.match(protein.description or ""):
                return None
        if link == Link.TOKEN and not cds.translation and _is_sibling(protein.protein_id, cds):
            return f"is another isoform or version than {cds.ids[0]!r}"
        if protein.sequence is None:
            return None
        if cds.translation and not (is_placed and protein.contig and cds.is_translated_here):
            if _is_translation(protein.sequence, cds.translation):
                return None
            if not cds.is_irregular:
                return "differs from that CDS's translation"
        slack = 1.5 if not cds.is_irregular else cds.codons * (1 if is_copy else _FRAMESHIFT_SLACK) + 1.5
        if _length_gap(protein, cds) > slack and not (cds.is_pseudo and link == Link.ID):
            return f"has {len(protein.sequence):,} residues, and that CDS {int(cds.codons):,} codons"
        return None

    def _is_on_contig(self, protein: Header, cds: Cds, link: Link) -> bool:
        own, other = protein.contig, cds.contig
        if own is None or own == other:
            return True
        if own in self._contigs:
            return False
        # The file calls it otherwise. Prodigal's ids and places recur in every run, so they prove nothing.
        if link == Link.ID and not _PRODIGAL.match(protein.description or ""):
            return True
        short, long = sorted((own, other), key=len)
        return re.search(rf"(?:^|[\W_]){re.escape(short)}(?:\.\d+)?$", long) is not None

    def _best(self, protein: Header, fitting: list[Cds], link: Link) -> Match | None:
        fitting = [cds for cds in fitting if not cds.is_pseudo] or fitting
        is_accession = link == Link.ID and _ACCESSION.fullmatch(protein.protein_id)
        if len(fitting) > 1 and not is_accession:
            tokens = _tokens(protein)
            words = set(re.findall(r"[^\s|:;,=\[\]()]+", f"{protein.protein_id} {protein.description or ''}"))
            words |= {number for word in words for number in re.findall(r"\d+", word)}
            merits = {cds: _merit(protein, cds, tokens, words) for cds in fitting}
            best = max(merits.values())
            fitting = [cds for cds in fitting if merits[cds] == best]
        if not (is_accession or link == Link.SEQUENCE or _are_one_protein(protein, fitting)):
            lines = " and ".join(str(cds.lines[0]) for cds in fitting[:2])
            self.outcomes.fail(AMBIGUOUS, f"{protein.protein_id!r} fits those on lines {lines}")
            return None
        self.outcomes.joined += 1
        return Match(sorted(fitting, key=lambda cds: cds.start != protein.gene_start), link)


def _with_place(protein: Header) -> Header:
    place = _NCBI_PLACE.search(protein.description or "") if protein.gene_start is None else None
    return protein._replace(gene_start=int(place[1]), gene_stop=int(place[2])) if place else protein


@lru_cache(maxsize=256)
def _spellings(name: str) -> set[str]:
    """With and without a database's prefix, as in `gnl|db|X` and `db:X`, and the kind of feature, as in `cds-X`."""
    last = name.rstrip("|").rpartition("|")[2]
    return {name, last, _KIND.sub("", name), _KIND.sub("", last), last.partition(":")[2]} - {""}


def _names(cds: Cds) -> set[str]:
    names = {spelling for name in (*cds.ids, *cds.aliases) for spelling in _spellings(name)}
    # Some tools put the contig before an id.
    return names | {f"{cds.contig}.{name}" for name in cds.ids}


def _is_sibling(protein_id: str, cds: Cds) -> bool:
    """Whether the CDS has an id like this one but for its final number, as G.1 is like G.2."""
    own = _spellings(protein_id)
    stems = {name.rstrip(digits) for name in own if name[-1].isdigit()} - {""}
    others = (spelling for name in cds.ids for spelling in _spellings(name) if spelling[-1].isdigit())
    return any(name.rstrip(digits) in stems for name in others) and own.isdisjoint(_names(cds))


def _tokens(protein: Header) -> dict[str, float]:
    """What the header may call its CDS, each with its weight."""
    name = protein.protein_id
    tagged = [value for values in _TAG.findall(protein.description or "") for value in values.split(",")]
    pieces = [*_spellings(name), *re.split(r"[|~]", name), *re.findall(r"_(?:prot|cds)_(.+)_\d+$", name)]
    tokens: dict[str, float] = {}
    for weight, names in ((1, tagged), (4, pieces)):
        for token in {spelling for name in names for spelling in _spellings(name)}:
            tokens[_ENDING.sub("", token)] = max(weight / 2, tokens.get(_ENDING.sub("", token), 0))
            tokens[token] = weight
    return tokens | {name: 16}


def _merit(protein: Header, cds: Cds, tokens: dict[str, float], words: set[str]) -> tuple[float, ...]:
    """A translation counts most, then the names in common, then a place in the header."""
    is_exact = cds.translation is not None and _plain(cds.translation)[1:] == (protein.sequence or "")[1:]
    shared = sum(tokens.get(name, 0) for name in (*_names(cds), *cds.ids))  # An id counts twice.
    ends = sum(bool(words & {str(end), str(end - 1)}) for end in (cds.start, cds.stop))
    is_in_frame = bool(protein.sequence) and not cds.translation and _length_gap(protein, cds) <= 0.5
    return is_exact, shared, (cds.contig in words) + (ends == 2), is_in_frame


def _are_one_protein(protein: Header, features: list[Cds]) -> bool:
    if len({(cds.genome, cds.contig, tuple(cds.parts)) for cds in features}) == 1:
        return True
    if protein.sequence and all(_plain(cds.translation or "") == protein.sequence for cds in features):
        return True
    return any(map(_ACCESSION.fullmatch, set.intersection(*({*cds.ids} for cds in features))))


def _place_keys(cds: Cds) -> list[object]:
    return [(cds.start, cds.stop)]


def _sequence_keys(cds: Cds) -> list[object]:
    return [hash(_plain(cds.translation)[1:])] if cds.translation else []


def _is_at(protein: Header, cds: Cds) -> bool:
    start, stop = protein.gene_start or 0, protein.gene_stop
    if protein.strand and cds.strand and protein.strand != cds.strand:
        return False
    # Across the origin, one format starts to count again and another counts on.
    ends_agree = stop is None or start > stop or cds.start > cds.stop or abs(stop - cds.stop) <= _STOP_CODON
    return abs(start - cds.start) <= _STOP_CODON and ends_agree


def _length_gap(protein: Header, cds: Cds) -> float:
    """Half a codon or less, if the lengths agree with or without the stop codon."""
    return abs(len(protein.sequence or "") + 0.5 - int(cds.codons))


def _plain(translation: str) -> str:
    """As proteins are stored."""
    return translation.upper().replace("-", "").rstrip("*").replace("*", "X")


def _is_translation(sequence: str, translation: str) -> bool:
    translation = _plain(translation)
    if sequence[1:] == translation[1:]:
        return True
    same = sum(one == other or "X" in (one, other) for one, other in zip(sequence, translation, strict=False))
    return abs(len(sequence) - len(translation)) <= 1 and same + 1 >= _SAME_PROTEIN * len(sequence)
