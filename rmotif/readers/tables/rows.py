"""Turning the columns of a table into proteins, whether they came from TSV, CSV or a workbook."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif import ec
from rmotif.errors import InputError
from rmotif.readers.columns import BadValue, Items, before, each_distinct, filled, mask, parsed
from rmotif.readers.records import Columns, records_table
from rmotif.readers.source import Source
from rmotif.readers.tables import cells
from rmotif.readers.tables.header import Header
from rmotif.readers.uniprot import fields as uniprot
from rmotif.schemas import RECORDS

_TEXT_PER_TABLE = 1 << 20
_OBSOLETE = re.compile(r"(?i)^(?:deleted|obsolete|(?:de)?merged(?: into .*)?)\.?$")


class Table:
    def __init__(self, source: Source, header: Header, sheet: str | None = None) -> None:
        self._source, self._header, self._sheet = source, header, sheet
        if name := header.repeated_name():
            raise source.error(f"two columns are named {name!r}. Rename or remove one.", header.line)
        source.lacks_ec_column |= not header.ecs and "reactions" not in header.places

    def from_rows(self, rows: Iterable[tuple[int, list[str]]]) -> Iterator[Columns]:
        group: list[list[str]] = []
        lines, size = [], 0
        for line, row in rows:
            if len(row) == len(self._header.cells) or self._fit(row, line):
                group.append(row)
                lines.append(line)
                size += sum(map(len, row)) + 8 * len(row)
            if size >= _TEXT_PER_TABLE:
                yield self._transposed(group, lines)
                group, lines, size = [], [], 0
        if group:
            yield self._transposed(group, lines)

    def from_columns(self, columns: Sequence[pa.Array], lines: np.ndarray) -> Columns:
        header = self._header
        ids = pc.utf8_trim_whitespace(columns[header.places["id"]])
        is_protein = self._protein_rows(ids, columns, lines)
        if (is_obsolete := self._obsolete_rows(ids, columns) & is_protein).any():
            self._source.left_out[uniprot.OBSOLETE] += int(is_obsolete.sum())
            is_protein &= ~is_obsolete
        if not is_protein.all():
            columns, ids, lines = (
                [column.filter(is_protein) for column in columns],
                ids.filter(is_protein),
                lines[is_protein],
            )
        empty = pa.repeat("", len(ids))

        def texts(meaning: str) -> pa.Array:
            return columns[header.places[meaning]] if meaning in header.places else empty

        def flags(parse: Callable[..., bool | None], *meanings: str) -> pa.Array:
            with self._naming_cells(header.places.get(meanings[0]), lines):
                return parsed(parse, pa.bool_(), *map(texts, meanings))

        found = {"protein_id": ids, "line": pa.array(lines, pa.int64()), "sequence": texts("sequence")}
        found["description"] = (uniprot.first_names if header.is_uniprot else filled)(texts("description"))
        found["gene"] = pc.coalesce(filled(before(texts("gene"), "; ")), cells.first_genes(texts("genes")))
        found["entry_name"] = filled(texts("entry_name"))
        found["organism"] = parsed(uniprot.scientific_name, pa.string(), texts("organism"))
        found["reviewed"] = flags(cells.reviewed, "reviewed", "status")
        if "fragment" in header.places:
            found["fragment"] = flags(cells.fragment, "fragment")
        found["ecs"] = self._ecs(columns, lines)
        found["hits"] = cells.interpro_hits(texts("interpro"))
        found["sites"] = self._sites(columns, lines)
        with self._naming_cells(header.places.get("taxon", header.places.get("lineage_ids")), lines):
            organisms, choices = each_distinct(
                cells.organism, *map(texts, ("taxon", "organism", "lineage_ids", "lineage_names"))
            )
        return Columns(records_table(**found), organisms, choices)

    def cell(self, place: int, line: int) -> str:
        """A cell's name as a spreadsheet shows it."""
        letters, rest = "", place + 1
        while rest:
            rest, letter = divmod(rest - 1, 26)
            letters = chr(ord("A") + letter) + letters
        sheet = f" of sheet {self._sheet!r}" if self._sheet else ""
        return f"cell {letters}{line}{sheet} (column {self._header.cells[place].strip()!r})"

    def _transposed(self, rows: list[list[str]], lines: list[int]) -> Columns:
        return self.from_columns([pa.array(column, pa.string()) for column in zip(*rows, strict=True)], np.array(lines))

    def _protein_rows(self, ids: pa.Array, columns: Sequence[pa.Array], lines: np.ndarray) -> np.ndarray:
        """All but empty rows, and the header where files were joined end to end."""
        header, id_place = self._header, self._header.places["id"]
        title = header.cells[id_place].strip()
        is_protein = np.ones(len(ids), bool)
        for row in pc.indices_nonzero(pc.is_in(ids, pa.array(["", title, "\ufeff" + title]))).to_pylist():
            texts = [column[row].as_py().strip() for column in columns]
            if texts[id_place]:
                is_protein[row] = texts[1:] != [cell.strip() for cell in header.cells[1:]]
            elif any(texts[place] for place in (header.places.get("sequence", id_place), *header.ecs)):
                raise self._error(id_place, int(lines[row]), "the row has no id. Give it one.")
            else:
                is_protein[row] = False
        return is_protein

    def _obsolete_rows(self, ids: pa.Array, columns: Sequence[pa.Array]) -> np.ndarray:
        """UniProt sends a deleted or merged entry as a row with that word for its name, and no sequence."""
        header, is_obsolete = self._header, np.zeros(len(ids), bool)
        if not header.is_uniprot:
            return is_obsolete
        if not header.is_complete:
            names = columns[header.places["description"]] if "description" in header.places else ids
            return mask(pc.match_substring_regex(names, _OBSOLETE.pattern))
        always_given = [
            header.places[meaning] for meaning in ("reviewed", "organism", "taxon") if meaning in header.places
        ]
        for row in np.flatnonzero(pc.binary_length(columns[header.places["sequence"]]).to_numpy() == 0):
            texts = [column[row].as_py().strip() for column in columns]
            is_bare = bool(always_given) and set(texts) <= {"", ids[row].as_py()}
            is_obsolete[row] = is_bare or any(map(_OBSOLETE.match, texts))
        return is_obsolete

    @contextmanager
    def _naming_cells(self, place: int | None, lines: np.ndarray) -> Iterator[None]:
        try:
            yield
        except BadValue as error:
            raise self._error(place or 0, int(lines[error.row]), str(error)) from None

    def _ecs(self, columns: Sequence[pa.Array], lines: np.ndarray) -> pa.Array:
        header, kind, found = self._header, RECORDS.field("ecs").type, []
        for place in (*header.ecs, *header.unnamed_after_ecs):
            with self._naming_cells(place, lines):
                found.append(
                    Items.of(parsed(ec.parse if place in header.ecs else cells.spilled_ecs, kind, columns[place]))
                )
        # A table of names alone must not change what is an enzyme.
        for meaning, opening in (("description", "(EC "), ("reactions", "EC=")):
            if header.is_uniprot and meaning in header.places and (header.is_complete or header.ecs):
                with self._naming_cells(header.places[meaning], lines):
                    found.append(uniprot.ecs_after(opening, columns[header.places[meaning]]))
        return Items.merged(*found).lists(len(lines)) if found else pa.nulls(len(lines), kind)

    def _sites(self, columns: Sequence[pa.Array], lines: np.ndarray) -> pa.Array:
        """Row by row, as what is left out is counted."""
        sites: list[Any] = [None] * len(lines)
        for place in self._header.sites:
            rows = pc.indices_nonzero(pc.binary_length(columns[place]))
            for row, text in zip(rows.to_pylist(), columns[place].take(rows).to_pylist(), strict=True):
                try:
                    sites[row] = (sites[row] or []) + uniprot.sites_in_cell(text, self._source.left_out)
                except ValueError as error:
                    raise self._error(place, int(lines[row]), str(error)) from None
        return pa.array(sites, RECORDS.field("sites").type)

    def _error(self, place: int, line: int, problem: str) -> InputError:
        return self._source.error(f"{self.cell(place, line)}: {problem}", line)

    def _fit(self, row: list[str], line: int) -> bool:
        """Bring a row to the header's width, as editors drop and add empty cells at the end. False if it is no row."""
        width = len(self._header.cells)
        if not "".join(row).strip() or (len(row) == 1 and row[0].startswith("#")):
            return False
        if len(row) > width and self._header.ends_with_ecs and all(map(_is_spill, row[width:])):
            row[width - 1 :] = [";".join(filter(str.strip, row[width - 1 :]))]
        if "".join(row[width:]).strip():
            advice = "Put quotes around a cell that holds the separator."
        elif len(row) <= max(self._header.places["id"], self._header.places.get("sequence", 0)):
            advice = "Complete or remove the row; if it is the last, the file may be cut short."
        elif len(row) < width and self._header.is_uniprot and line == self._source.unended_line:
            advice = "The file stops in the middle of it. Download or copy it again."
        else:
            row[:] = row[:width] + [""] * (width - len(row))
            return True
        raise self._source.error(f"the header has {width} columns and this row has {len(row)}. {advice}", line)


def _is_spill(text: str) -> bool:
    return not text.strip() or bool(cells.spilled_ecs(text))
