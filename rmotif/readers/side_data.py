"""Joining InterPro hits, EC numbers and names to proteins as they stream by: by id, else by the sequence's MD5."""

import hashlib
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.readers.columns import Items, mask
from rmotif.readers.records import Columns, side_table, with_columns
from rmotif.readers.side_index import SideIndex
from rmotif.readers.source import Source
from rmotif.schemas import NAMES, SIDE_RECORDS

_LISTS, _TEXTS = ("hits", "ecs"), ("description", *NAMES)
_MOST_HELD = 10_000  # A protein with more hits than this may count as several records.


class SideData:
    """`stack` removes what is kept on disk."""

    def __init__(self, sources: list[Source], stack: ExitStack) -> None:
        self._sources = sources
        self._hits = np.zeros(len(sources), np.int64)  # Of each file, those that have joined no protein yet.
        self._index = SideIndex(self._tables(), stack)
        self._bounds = np.cumsum([0, *(source.records for source in sources)])
        self._had_hits = self._hits > 0
        self._is_joined = np.zeros(self._index.count, bool)
        self._protein_example: str | None = None

    def join(self, records: pa.Table) -> pa.Table:
        """The records, with what the files say of their proteins. A file's names replace a record's own."""
        self._protein_example = self._protein_example or records["protein_id"][0].as_py()
        if not self._index.count or not len(found := self._matches(records)):
            return records
        numbers, first = np.unique(found["record"].to_numpy(), return_index=True)
        first = first[~self._is_joined[numbers]]
        hits = pc.list_value_length(found["hits"]).fill_null(0).to_numpy()
        np.subtract.at(self._hits, found["file"].to_numpy()[first], hits[first])
        self._is_joined[numbers] = True

        found = found.take(np.argsort(found["row"].to_numpy(), kind="stable"))
        rows, count = found["row"].to_numpy(), len(records)
        columns = {}
        for name in _LISTS:
            values, owners = Items.of(found[name].combine_chunks())
            own = Items.of(records[name].combine_chunks())
            columns[name] = Items.merged(own, Items(values, rows[owners])).lists(count)
        for name in _TEXTS:
            columns[name] = pc.coalesce(_first(found[name], rows, count), records[name])
        return with_columns(records, **columns)

    def refuse_unjoined(self) -> None:
        for file, source in enumerate(self._sources):
            if source.records and not self._joined(file).any():
                raise source.error(
                    f"nothing in this file ({source.format.name}) joins a protein by id or MD5. "
                    f"It has {self._left_over(file)!r}, and "
                    f"the proteins have {self._protein_example!r}. Check that the files belong together."
                )

    def notes(self) -> list[str]:
        notes = []
        for file, source in enumerate(self._sources):
            if left := source.records - int(self._joined(file).sum()):
                hits = f", with {self._hits[file]:,} InterPro hits," if self._had_hits[file] else ""
                notes.append(
                    f"{source.name}: {left:,} of {source.records:,} records{hits} match no protein and are left over, "
                    f"such as {self._left_over(file)!r}."
                )
        return notes

    def _joined(self, file: int) -> np.ndarray:
        return self._is_joined[self._bounds[file] : self._bounds[file + 1]]

    def _left_over(self, file: int) -> str:
        number = self._bounds[file] + np.argmin(self._joined(file))
        return str(self._index.take(np.array([number]))["protein_id"][0].as_py())

    def _tables(self) -> Iterator[tuple[int, pa.Table]]:
        for file, source in enumerate(self._sources):
            for table in _by_protein(_as_tables(source)):
                source.records += len(table)
                self._hits[file] += pc.sum(pc.list_value_length(table["hits"])).as_py() or 0
                yield file, table

    def _matches(self, records: pa.Table) -> pa.Table:
        """From each file, the records with a protein's id, else with its accession, else with its MD5."""
        ids, files = records["protein_id"], len(self._sources)
        keys = self._index.keys(ids, records["sequence"] if self._index.has_md5 else pa.nulls(len(ids), pa.string()))

        def pairs(found: pa.Table) -> np.ndarray:
            return found["row"].to_numpy() * files + found["file"].to_numpy()

        found = self._index.find(keys, "short_id", np.arange(len(ids)))
        is_exact = mask(pc.equal(found["protein_id"], ids.take(found["row"])).combine_chunks())
        if not is_exact.all():
            found = found.filter(is_exact | ~np.isin(pairs(found), pairs(found)[is_exact]))
        self._refuse_contradictions(found, records, keys["md5"])
        if not self._index.has_md5:
            return found
        taken = np.unique(pairs(found))
        twins = self._index.find(keys, "md5", np.flatnonzero(np.bincount(taken // files, minlength=len(ids)) < files))
        return pa.concat_tables([found, twins.filter(~np.isin(pairs(twins), taken))]).combine_chunks()

    def _refuse_contradictions(self, found: pa.Table, records: pa.Table, md5s: pa.ChunkedArray) -> None:
        if not len(found):
            return
        proteins = records.select(["protein_id", "sequence", "note"]).take(found["row"])
        lengths = pc.binary_length(proteins["sequence"]).to_numpy()
        hits, last = Items.of(found["hits"].combine_chunks()), np.zeros(len(found), np.int32)
        np.maximum.at(last, hits.rows, hits.values.field("stop").fill_null(0).to_numpy())
        is_odd = mask(pc.not_equal(found["length"].combine_chunks(), lengths))
        is_odd |= mask(found["md5"].combine_chunks().is_null()) & (last > lengths)
        differs = np.flatnonzero(mask(pc.not_equal(found["md5"], md5s.take(found["row"])).combine_chunks()))
        if len(differs):  # InterProScan 6 keeps a final stop.
            stopped = pc.binary_join_element_wise(proteins["sequence"].take(differs), "*", "")
            kept = self._index.keys(proteins["protein_id"].take(differs), stopped)["md5"]
            is_odd[differs] = pc.not_equal(found["md5"].take(differs), kept).to_numpy()
        for place in np.flatnonzero(is_odd):
            [side], [protein] = found.slice(place, 1).to_pylist(), proteins.slice(place, 1).to_pylist()
            if problem := _contradiction(side, protein, int(last[place])):
                raise self._sources[side["file"]].error(
                    f"{side['protein_id']!r} {problem}, but the protein {protein['protein_id']!r} has "
                    f"{lengths[place]:,} residues and MD5 {_md5(protein['sequence'])}. The hits are for other "
                    "sequences: run InterProScan on these proteins.",
                    side["line"],
                )


def _contradiction(side: dict[str, Any], protein: dict[str, Any], last: int) -> str | None:
    """For InterProScan 5, users take inner stops out or write them as X."""
    sequence, length = protein["sequence"], side["length"]
    if side["md5"] and side["md5"] != _md5(sequence):
        scanned = (sequence.replace("X", stop) + end for stop in ("", "*") for end in ("", "*"))
        if protein["note"] and side["md5"] in map(_md5, scanned):
            return None
        return f"has MD5 {side['md5']}" + (f" and length {length:,}" if length else "")
    return f"has length {length:,}" if length not in (None, len(sequence)) else f"has a hit that ends at {last:,}"


def _md5(sequence: str) -> str:
    return hashlib.md5(sequence.encode(), usedforsecurity=False).hexdigest()


def _as_tables(source: Source) -> Iterator[pa.Table]:
    for item in source.read():
        table = item.records if isinstance(item, Columns) else item
        yield side_table(**{name: table[name] for name in table.column_names})


def _by_protein(tables: Iterator[pa.Table]) -> Iterator[pa.Table]:
    """One row for neighbouring rows of one protein, which may lie in two tables."""
    held = SIDE_RECORDS.empty_table()
    for table in filter(len, tables):
        merged = _merged(pa.concat_tables([held, table]).combine_chunks())
        cut = len(merged) - (len(merged["hits"][-1].values or ()) < _MOST_HELD)
        held = merged.slice(cut)
        if cut:
            yield merged.slice(0, cut)
    if len(held):
        yield held


def _merged(table: pa.Table) -> pa.Table:
    is_first = np.arange(len(table)) == 0
    for name in ("protein_id", "md5", "length"):
        column = table[name].combine_chunks()
        is_first[1:] |= mask(pc.not_equal(column[1:], column[:-1]))
    if is_first.all():
        return table
    rows, count = np.cumsum(is_first) - 1, int(is_first.sum())
    columns = {name: _first(table[name], rows, count) for name in table.column_names if name not in _LISTS}
    for name in _LISTS:
        values, owners = Items.of(table[name].combine_chunks())
        columns[name] = Items(values, rows[owners]).lists(count)
    return side_table(**columns)


def _first(column: pa.ChunkedArray, rows: np.ndarray, count: int) -> pa.Array:
    """For each row, its first value that is not null."""
    values = column.combine_chunks()
    return Items(values, rows).where(values.is_valid()).first(count)
