"""Turning the rows of a table into proteins, whether they came from TSV, CSV or a workbook."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from operator import itemgetter

from rmotif import ec
from rmotif.readers import uniprot
from rmotif.readers.columns import Header
from rmotif.readers.records import Hit, Organism, Protein
from rmotif.readers.source import Source

_MEANINGS = (
    *("id", "sequence", "description", "reviewed", "status", "fragment", "reactions", "interpro"),
    *("taxon", "organism", "lineage_ids", "lineage_names"),
)
_REVIEWED = {"reviewed": True, "swiss-prot": True, "unreviewed": False, "trembl": False}
_YES_OR_NO = {"true": True, "yes": True, "y": True, "1": True, "false": False, "no": False, "n": False, "0": False}
_FLAGS = _YES_OR_NO | _REVIEWED
_FRAGMENTS = _YES_OR_NO | {"fragment": True, "fragments": True, "x": True, "partial": True}
_INTERPRO = re.compile(r"IPR\d{6}")
_RANKED_ID = re.compile(r"(\d+)(?: \(([^)]*)\))?")
_RANKED_NAME = re.compile(r"(.+?) \(([a-z ]+)\)(?:, |$)")


class Table:
    def __init__(self, source: Source, header: Header, sheet: str | None = None) -> None:
        self._source, self._header, self._sheet = source, header, sheet
        if name := header.repeated_name():
            raise source.error(f"two columns are named {name!r}. Rename or remove one.", header.line)
        source.lacks_ec_column |= not header.ecs and "reactions" not in header.places
        self._is_uniprot = header.is_uniprot

    def proteins(self, rows: Iterable[tuple[int, list[str]]]) -> Iterator[Protein]:
        header, source = self._header, self._source
        width = len(header.cells)
        # A column that the table lacks is read from an empty cell after the last.
        pick = itemgetter(*(header.places.get(meaning, width) for meaning in _MEANINGS))
        id_title = header.cells[header.places["id"]].strip()
        whole = False if "fragment" in header.places else None
        for line, cells in rows:
            if len(cells) != width and not self._fit(cells, line):
                continue
            cells.append("")
            name, sequence, description, reviewed, status, fragment, reactions, interpro, *taxonomy = pick(cells)
            if not (name := name.strip()):
                if sequence.strip() or any(cells[place].strip() for place in header.ecs):
                    raise source.error(f"{self.cell(header.places['id'], line)} has no id. Give it one.", line)
                continue
            if name.lstrip("\ufeff") == id_title and cells[1:width] == header.cells[1:]:
                continue  # Files joined end to end repeat their header.
            protein = Protein(name, sequence, line, description.strip() or None)
            protein.reviewed = _FLAGS.get(reviewed.strip().lower()) if reviewed else _REVIEWED.get(status)
            protein.fragment = _FRAGMENTS.get(fragment.strip().lower(), whole) if fragment else whole
            protein.ecs = self._ecs(cells, line)
            if self._is_uniprot and (description or reactions):
                protein.ecs = tuple(
                    dict.fromkeys([*protein.ecs, *uniprot.ecs_in(f"{description} {reactions}", in_brackets=True)])
                )
                protein.description = uniprot.first_name(description)
            if interpro:
                protein.hits = [*map(_hit, dict.fromkeys(_INTERPRO.findall(interpro.upper())))]
            try:
                protein.organism = _organism(*taxonomy)
                for place in header.sites:
                    if cells[place]:
                        protein.sites = [*protein.sites, *uniprot.sites_in_cell(cells[place], source.left_out)]
            except ValueError as error:
                raise source.error(str(error), line) from None
            yield protein

    def cell(self, place: int, line: int) -> str:
        """A cell's name as a spreadsheet shows it."""
        letters, rest = "", place + 1
        while rest:
            rest, letter = divmod(rest - 1, 26)
            letters = chr(ord("A") + letter) + letters
        sheet = f" of sheet {self._sheet!r}" if self._sheet else ""
        return f"cell {letters}{line}{sheet} (column {self._header.cells[place].strip()!r})"

    def _ecs(self, cells: list[str], line: int) -> tuple[str, ...]:
        found: tuple[str, ...] = ()
        for place in self._header.ecs:
            try:
                more = ec.parse(cells[place])
            except ec.BadEc as error:
                raise self._source.error(f"{self.cell(place, line)}: {error}", line) from None
            found = tuple(dict.fromkeys(found + more)) if found else more
        return found

    def _fit(self, cells: list[str], line: int) -> bool:
        """Bring a row to the header's width, as editors drop and add empty cells at the end. False if it is no row."""
        width = len(self._header.cells)
        if not "".join(cells).strip() or (len(cells) == 1 and cells[0].startswith("#")):
            return False
        if "".join(cells[width:]).strip():
            advice = "Put quotes around a cell that holds the separator."
        elif len(cells) <= max(self._header.places["id"], self._header.places.get("sequence", 0)):
            advice = "Complete or remove the row; if it is the last, the file may be cut short."
        else:
            cells[:] = cells[:width] + [""] * (width - len(cells))
            return True
        raise self._source.error(f"the header has {width} columns and this row has {len(cells)}. {advice}", line)


@lru_cache(maxsize=1 << 16)
def _hit(interpro_id: str) -> Hit:
    return Hit(interpro_id)


@lru_cache(maxsize=1 << 14)
def _organism(taxon: str, name: str, ids: str, names: str) -> Organism | None:
    taxon, names = taxon.strip().removesuffix(".0"), names.strip()
    if taxon.lower() in ("-", "na", "n/a"):
        taxon = ""
    if not (taxon or ids or names):
        return None
    ranked_ids = _RANKED_ID.findall(ids)
    for number in filter(None, [taxon, *(number for number, _ in ranked_ids)]):
        if not re.fullmatch(r"[0-9]{1,9}", number):
            raise ValueError(f"{number[:40]!r} is not an NCBI taxon id. Give a number such as 562, or nothing.")
    ranked_names = _RANKED_NAME.findall(names)
    return Organism(
        int(taxon) if taxon else None,
        uniprot.scientific_name(name),
        tuple(name for name, _ in ranked_names) or tuple(filter(None, re.split(r"\s*[,;]\s+|;", names))),
        tuple(int(number) for number, _ in ranked_ids),
        tuple(rank or None for _, rank in ranked_ids),
    )
