"""Turning the columns of a table into proteins, whether they came from TSV, CSV or a workbook."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif import ec
from rmotif.errors import InputError
from rmotif.readers.records import Columns, records_table
from rmotif.readers.source import Source
from rmotif.readers.tables import cells
from rmotif.readers.tables.header import Header
from rmotif.readers.uniprot import fields as uniprot
from rmotif.schemas import RECORDS

_TEXT_PER_TABLE = 1 << 20
_JOINT = "\x1f"


class Table:
    """Cells such as a lineage or an EC number repeat, so each distinct value is parsed once and not once a row."""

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
        if not is_protein.all():
            columns, ids, lines = (
                [column.filter(is_protein) for column in columns],
                ids.filter(is_protein),
                lines[is_protein],
            )
        empty = pa.repeat("", len(ids))

        def distinct(parse: Callable[..., Any], *places: int | None) -> tuple[list[Any], pa.Array]:
            return self._distinct(
                parse, [empty if place is None else columns[place] for place in places], places, lines
            )

        def parsed(name: str, parse: Callable[..., Any], *places: int | None) -> pa.Array:
            values, choices = distinct(parse, *places)
            return pa.array(values, RECORDS.field(name).type).take(choices)

        place = header.places.get
        found = {"protein_id": ids, "line": pa.array(lines, pa.int64())}
        found["sequence"] = columns[header.places["sequence"]] if "sequence" in header.places else empty
        if "description" in header.places:
            name = uniprot.first_name if header.is_uniprot else lambda text: text.strip() or None
            found["description"] = parsed("description", name, place("description"))
        found["reviewed"] = parsed("reviewed", cells.reviewed, place("reviewed"), place("status"))
        if "fragment" in header.places:
            found["fragment"] = parsed("fragment", cells.fragment, place("fragment"))
        ecs = [parsed("ecs", ec.parse, column) for column in header.ecs]
        ecs += [parsed("ecs", cells.spilled_ecs, column) for column in header.unnamed_after_ecs]
        if header.is_uniprot:
            ecs += [parsed("ecs", cells.ecs_in_text, place(text)) for text in ("description", "reactions")]
        found["ecs"] = _joined_lists(ecs, len(ids))
        found["hits"] = parsed("hits", cells.interpro_hits, place("interpro"))
        found["sites"] = self._sites(columns, lines)
        organisms, choices = distinct(
            cells.organism, *map(place, ("taxon", "organism", "lineage_ids", "lineage_names"))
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

    def _distinct(
        self, parse: Callable[..., Any], texts: list[pa.Array], places: Sequence[int | None], lines: np.ndarray
    ) -> tuple[list[Any], pa.Array]:
        """`parse` of each distinct combination of these cells, and which of those each row has."""
        encoded = pc.dictionary_encode(pc.binary_join_element_wise(*texts, _JOINT) if len(texts) > 1 else texts[0])
        values: list[Any] = []
        try:
            for text in encoded.dictionary.to_pylist():
                values.append(parse(*text.split(_JOINT, len(texts) - 1)))
        except ValueError as error:
            line = int(lines[pc.index(encoded.indices, len(values)).as_py()])
            raise self._error(next(place for place in places if place is not None), line, str(error)) from None
        return values, encoded.indices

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


def _joined_lists(lists: list[pa.Array], rows: int) -> pa.Array:
    """Each row's lists of text, end to end."""
    if not lists:
        return pa.nulls(rows, pa.list_(pa.string()))
    owners = np.concatenate([pc.list_parent_indices(column).to_numpy() for column in lists])
    order = np.argsort(owners, kind="stable")
    offsets = np.searchsorted(owners[order], np.arange(rows + 1)).astype(np.int32)
    return pa.ListArray.from_arrays(offsets, pa.concat_arrays([column.flatten() for column in lists]).take(order))
