"""Finding a table's header, and what its columns mean, under UniProt's names old and new and those that labs use."""

import csv
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

HEADER_WITHIN_ROWS = 50

# Names in lower case without punctuation. Where a table has several for one meaning, the earliest here is used.
_NAMES = {
    "id": "entry proteinid id accession proteinaccession accessionnumber acc uniprot uniprotid uniprotaccession "
    "uniprotac identifier seqid sequenceid enzymeid locustag geneid locus name proteinname enzymename entryname "
    "protein enzyme gene genename",
    "sequence": "sequence proteinsequence aminoacidsequence aasequence sequenceaa seq proteinseq aaseq aminoacids "
    "translation sequences",
    "description": "proteinnames description product proteinname",
    "taxon": "organismid taxonid taxid ncbitaxid ncbitaxonid taxonomyid",
    "organism": "organism",
    "gene": "genenamesprimary geneprimary genename genesymbol gene",
    "genes": "genenames",
    "entry_name": "entryname",
    "lineage_ids": "taxonomiclineageids lineageids",
    "lineage_names": "taxonomiclineage taxonomiclineageall lineage",
    "reviewed": "reviewed",
    "status": "status",
    "fragment": "fragment",
    "reactions": "catalyticactivity",
    "interpro": "interpro crossreferenceinterpro xrefinterpro interproids",
}
# Every column with one of these names is read.
_EC = re.compile(r"(?:ec|enzymecommission)(?:numbers?|nums?|nos?|nr|codes?|ids?|class|s)?\d?")
_SITES = re.compile(r"activesites?|bindingsites?|metalbinding|nucleotidebinding|calciumbinding|ftactsite|ftbinding")


@dataclass(frozen=True)
class Header:
    line: int
    cells: Sequence[str]
    places: dict[str, int]
    ecs: list[int]
    sites: list[int]
    separator: str = "\t"

    @classmethod
    def of(cls, cells: Sequence[str], line: int, separator: str = "\t") -> "Header":
        names = [_plain(cell) for cell in cells]
        places = {}
        for meaning, spellings in _NAMES.items():
            if name := next((name for name in spellings.split() if name in names), None):
                places[meaning] = names.index(name)
        ecs = [place for place, name in enumerate(names) if _EC.fullmatch(name)]
        sites = [place for place, name in enumerate(names) if _SITES.fullmatch(name)]
        return cls(line, cells, places, ecs, sites, separator)

    @property
    def known(self) -> int:
        return len({*self.places.values(), *self.ecs, *self.sites})

    @property
    def unnamed_after_ecs(self) -> list[int]:
        """Where a second EC number lands when it is typed after the table's separator, or beyond its last name."""
        places = list(self.ecs)
        last_named = max(place for place, cell in enumerate(self.cells) if cell.strip())
        for place, cell in enumerate(self.cells):
            if places and not cell.strip() and (place - 1 in places or place > last_named):
                places.append(place)
        return places[len(self.ecs) :]

    @property
    def ends_with_ecs(self) -> bool:
        return bool(self.ecs) and not "".join(self.cells[self.ecs[-1] + 1 :]).strip()

    @property
    def is_complete(self) -> bool:
        return "id" in self.places and "sequence" in self.places

    @property
    def has_only_ecs(self) -> bool:
        return self._can_join and bool(self.ecs)

    @property
    def has_only_names(self) -> bool:
        names = {self.places.get(meaning) for meaning in ("description", "gene", "genes")}
        return self._can_join and not self.ecs and bool(names - {None, self.places["id"]})

    @property
    def _can_join(self) -> bool:
        """Ids, and nothing that joining would lose. A table of calls does not count."""
        has_more = bool(self.sites) or "interpro" in self.places or "confidence" in map(_plain, self.cells)
        return "id" in self.places and not has_more

    @property
    def is_uniprot(self) -> bool:
        return self.separator == "\t" and _plain(self.cells[self.places["id"]]) == "entry"

    def repeated_name(self) -> str | None:
        """The name of the id or sequence column, if two columns have it."""
        names = [_plain(cell) for cell in self.cells]
        places = [self.places[meaning] for meaning in ("id", "sequence") if meaning in self.places]
        return next((self.cells[place] for place in places if names.count(names[place]) > 1), None)

    def what_is_missing(self) -> str:
        if {"pathway", "step"} <= set(map(_plain, self.cells)):
            return "this is a table of pathways, which is read only as text. Save it as CSV."
        missing = "Sequence column" if "id" in self.places else "id column (Entry or id)"
        found = ", ".join(repr(cell.strip()[:30]) for cell in self.cells[:15] if cell.strip())
        return f"the table has no {missing}; its columns are {found}. Add that column, or rename it."


def best_header(candidates: Iterable[Header]) -> Header | None:
    """The first of the rows that look most like a header. A title can hold a column's name too."""
    plausible = (header for header in candidates if len(header.cells) > 1 and header.known)
    return max(plausible, key=lambda header: (header.is_complete, header.known), default=None)


def find_header(head: str) -> Header | None:
    """The header of delimited text, under any title lines."""
    return best_header(
        Header.of(next(csv.reader([line[:20_000]], delimiter=separator, skipinitialspace=True)), number, separator)
        for number, line in enumerate(head.split("\n", HEADER_WITHIN_ROWS)[:HEADER_WITHIN_ROWS], 1)
        for separator in "\t,;|"
        if separator in line
    )


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name[:100].lower())
