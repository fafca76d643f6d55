"""The tree of taxa known so far: from the database, from the input being read, and a few large clades built in."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pyarrow as pa

from rmotif.constants import ALL_ORGANISMS
from rmotif.errors import RmotifError
from rmotif.readers.records import Organism
from rmotif.schemas import TAXA

_CLADES = Path(__file__).with_name("clades.tsv")


@dataclass(slots=True)
class _Taxon:
    name: str | None
    rank: str | None
    parent: int | None
    lineage_names: tuple[str, ...] | None = None  # Set while its place rests on names, not on ids from a file.


class Taxonomy:
    def __init__(self, stored: pa.Table | None = None) -> None:
        self._stored = stored
        self._given: dict[int, int] = {}
        self._other_names: dict[int, list[str]] = {}
        self._handed_out: set[int] = set()
        self._by_name: dict[str, list[int]] | None = None

    @cached_property
    def _taxa(self) -> dict[int, _Taxon]:
        """Built on first use: most FASTA files name no taxon."""
        taxa = {}
        for line in _CLADES.read_text(encoding="utf-8").splitlines():
            if not line.startswith("#"):
                number, parent, rank, name, *self._other_names[int(number)] = line.split("\t")
                taxa[int(number)] = _Taxon(name, rank, int(parent) if int(parent) != ALL_ORGANISMS else None, ())
        if self._stored is not None:
            for taxon_id, name, rank, parent, names in zip(*self._stored.to_pydict().values(), strict=True):
                taxa[taxon_id] = _Taxon(name, rank, parent, None if names is None else tuple(names))
        return taxa

    @property
    def has_met_lineages(self) -> bool:
        return bool(self._given)

    def meet(self, organism: Organism) -> int | None:
        """Learn an organism's lineage. Returns its taxon id or, where it has none, its nearest known ancestor's."""
        ids, names = organism.lineage_ids, organism.lineage_names
        taxon_id = organism.taxon_id or (ids[-1] if ids else None)
        if taxon_id is None or taxon_id == ALL_ORGANISMS:
            return self._nearest(names)
        if taxon_id in self._given and (self._given[taxon_id] or not ids):
            return taxon_id
        if ids or names:
            self._given[taxon_id] = hash(ids) if ids else 0  # Integers hash alike in every process.
        if ids:
            self._learn_ids(organism, taxon_id)
        elif names and (taxon_id not in self._taxa or self._taxa[taxon_id].lineage_names):
            self._taxa[taxon_id] = _Taxon(organism.name, None, self._nearest(names, taxon_id), names)
            if self._by_name is not None and organism.name:
                self._index(self._by_name, taxon_id, organism.name)
        return taxon_id

    def lineage(self, taxon_id: int | None) -> list[int]:
        """Ids from the top of the tree down to the taxon, without the root; empty if it is unknown."""
        ids: list[int] = []
        while taxon_id is not None and taxon_id in self._taxa and taxon_id not in ids:
            ids.append(taxon_id)
            taxon_id = self._taxa[taxon_id].parent
        return ids[::-1]

    def rows(self, taxon_ids: Iterable[int]) -> pa.Table:
        """These taxa and their ancestors, shaped like the table `taxa`."""
        return self._table(self.lineages(taxon_ids))

    def new_rows(self, lineages: dict[int, list[int]]) -> pa.Table:
        """As `rows`, without the taxa that an earlier call gave."""
        new = {taxon_id: lineage for taxon_id, lineage in lineages.items() if taxon_id not in self._handed_out}
        self._handed_out.update(new)
        return self._table(new)

    def lineages(self, taxon_ids: Iterable[int]) -> dict[int, list[int]]:
        """Of the known ones among these taxa, and of their ancestors."""
        lineages: dict[int, list[int]] = {}
        for taxon_id in taxon_ids:
            path: list[int] = []
            step: int | None = taxon_id
            while step is not None and step not in lineages and step in self._taxa and step not in path:
                path.append(step)
                step = self._taxa[step].parent
            lineage = lineages.get(step or ALL_ORGANISMS, [])
            for step in reversed(path):
                lineages[step] = lineage = [*lineage, step]
        return lineages

    def _table(self, lineages: dict[int, list[int]]) -> pa.Table:
        taxa = [self._taxa[taxon_id] for taxon_id in lineages]
        names, ranks = [taxon.name for taxon in taxa], [taxon.rank for taxon in taxa]
        columns = [[*lineages], names, ranks, [*lineages.values()], [taxon.lineage_names for taxon in taxa]]
        return pa.table(columns, schema=TAXA)

    def as_given(self, taxon_ids: Iterable[int]) -> str:
        """A mark of the lineages that the input gave these taxa, whatever was known before."""
        return repr([self._given.get(taxon_id) for taxon_id in taxon_ids])

    def place_again(self) -> None:
        """Move the organisms that were placed by name under the nearest ancestors known now."""
        for taxon_id, taxon in self._taxa.items():
            if taxon.lineage_names:
                taxon.parent = self._nearest(taxon.lineage_names, taxon_id)

    def find(self, wanted: str | int) -> int:
        """The taxon with this id or name, in any letter case. The error lists the nearest names."""
        text = " ".join(str(wanted).replace("_", " ").split())
        number = text.lower().removeprefix("txid").removeprefix("taxon:")
        if number.isdecimal():
            if int(number) == ALL_ORGANISMS or int(number) in self._taxa:
                return int(number)
            raise RmotifError(
                f"Unknown taxon {text}: no loaded lineage has this id. Give the id or name of its genus, family or "
                f"phylum, or leave the taxon out. Known names include: {self._listed(sorted(self._other_names)[:5])}."
            )
        found = self._names().get(text.lower(), [])
        if len(found) == 1:
            return found[0]
        if found:
            raise RmotifError(f"The taxon name {text!r} is ambiguous. Give one of these ids: {self._listed(found)}.")
        names = self._names()
        genus = [word for word in text.lower().split()[:1] if word in names]
        close = difflib.get_close_matches(text.lower()[:100], names, 5, 0.4)
        nearest = self._listed(dict.fromkeys(taxon_id for name in genus + close for taxon_id in names[name]))
        hint = f" The nearest names are: {nearest}." if nearest else ""
        raise RmotifError(f"Unknown taxon {text!r}.{hint} Give a name or NCBI id from the table `taxa`.")

    def _learn_ids(self, organism: Organism, taxon_id: int) -> None:
        """The first place that ids give a taxon stands, so that stored lineages and the model's clades agree."""
        ids = organism.lineage_ids
        names = organism.lineage_names if len(organism.lineage_names) == len(ids) else [None] * len(ids)
        steps = list(zip(ids, names, organism.lineage_ranks, strict=True))
        if taxon_id not in ids:
            steps.append((taxon_id, organism.name, None))
        parent = None
        for step, name, rank in steps:
            if step in (ALL_ORGANISMS, parent):
                continue
            known = self._taxa.get(step)
            if known is None:
                self._taxa[step] = _Taxon(name, rank or None, parent)
            elif known.lineage_names is not None or not (known.name and known.rank):
                known.name, known.rank = known.name or name, known.rank or rank or None
                if known.lineage_names is not None:
                    known.parent, known.lineage_names = parent, None
            parent = step
        self._by_name = None

    def _nearest(self, lineage_names: tuple[str, ...], below: int | None = None) -> int | None:
        """The lowest known taxon among these names. The names above it must agree, as Bacillus is an insect too."""
        names = self._names()
        candidates = [names.get(name.lower(), []) for name in lineage_names]
        for depth in reversed(range(len(candidates))):
            above = {taxon_id for found in candidates[:depth] for taxon_id in found}
            lineages = [self.lineage(taxon_id) for taxon_id in candidates[depth]]
            agreeing = [(len(above.intersection(ids)), ids[-1]) for ids in lineages if below not in ids]
            if agreeing and (max(agreeing)[0] or (not above and len(agreeing) == 1)):
                return max(agreeing)[1]
        return None

    def _names(self) -> dict[str, list[int]]:
        if self._by_name is None:
            self._by_name = {}
            for taxon_id, taxon in self._taxa.items():
                for name in filter(None, [taxon.name, *self._other_names.get(taxon_id, ())]):
                    self._index(self._by_name, taxon_id, name)
        return self._by_name

    @staticmethod
    def _index(by_name: dict[str, list[int]], taxon_id: int, name: str) -> None:
        if taxon_id not in (found := by_name.setdefault(name.lower(), [])):
            found.append(taxon_id)

    def _listed(self, taxon_ids: Iterable[int]) -> str:
        described = []
        for taxon_id in taxon_ids:
            above = [self._taxa[step].name for step in self.lineage(taxon_id)[:-1] if step in self._other_names]
            described.append(f"{self._taxa[taxon_id].name} ({taxon_id}{f', in {above[-1]}' if above else ''})")
        return ", ".join(described)
