"""A numbered part of a batch, as tables shaped like the stored ones."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.readers.taxonomy import Taxonomy
from rmotif.schemas import NAMES, QUERIES

_DETAILS = ("description", "taxon_id", "reviewed", "fragment", "note", "contig", "gene_start", "gene_stop", "strand")
_COLUMNS = ("source_key", "protein_id", "sequence", *_DETAILS, *NAMES)
# No call depends on these, and without them a file has the digest that earlier releases gave it.
_UNDIGESTED = ("source_key", *NAMES)


@dataclass(frozen=True)
class Chunk:
    """`proteins` are the new ones, in order, and may be none.

    A record that repeats a protein of an earlier chunk is in `earlier`, and what it brings is in `ecs`, `sites` and
    `hits` under that protein's ordinal.
    """

    number: int
    first_ordinal: int
    digest: str
    proteins: pa.Table
    earlier: pa.Table
    ecs: pa.Table
    sites: pa.Table
    hits: pa.Table
    taxa: pa.Table  # Those that no earlier chunk had.
    lineages: dict[int, list[int]]
    is_last: bool = False

    def __len__(self) -> int:
        return len(self.proteins)

    def queries(self, default_lineage: Sequence[int] | None = None, fragments: bool = False) -> pa.Table:
        """What the annotator may see of each protein. The arguments stand in where the input does not say."""
        hits = self.hits.filter(pc.greater_equal(self.hits["ordinal"], self.first_ordinal))
        entries = _distinct(
            hits.select(["ordinal", "interpro_id"]).sort_by([("ordinal", "ascending"), ("interpro_id", "ascending")])
        )
        offsets = np.searchsorted(entries["ordinal"].to_numpy(), self.first_ordinal + np.arange(len(self) + 1))
        interpro = pa.ListArray.from_arrays(offsets.astype(np.int32), entries["interpro_id"].combine_chunks())

        lineages = pa.array([*self.lineages.values(), default_lineage], QUERIES.field("lineage").type)
        places = pc.index_in(self.proteins["taxon_id"], pa.array(list(self.lineages), pa.int32()))
        lineage = lineages.take(places.fill_null(len(self.lineages)))
        fragment = self.proteins["fragment"].fill_null(fragments)
        return pa.Table.from_arrays([self.proteins["sequence"], interpro, lineage, fragment], schema=QUERIES)


def to_chunk(records: pa.Table, ordinals: np.ndarray, first_ordinal: int, number: int, taxonomy: Taxonomy) -> Chunk:
    proteins = records.select(_COLUMNS).add_column(0, "ordinal", pa.array(ordinals))
    ecs, sites, hits = (_unnested(records, name, ordinals) for name in ("ecs", "sites", "hits"))
    earlier = proteins.slice(0, 0)
    if not np.array_equal(ordinals, first_ordinal + np.arange(len(records))):
        merged = _merged(proteins)
        is_new = pc.greater_equal(merged["ordinal"], first_ordinal)
        proteins, earlier = merged.filter(is_new), merged.filter(pc.invert(is_new))
    taxon_ids = pc.unique(records["taxon_id"]).drop_null().to_pylist()
    lineages = taxonomy.lineages(taxon_ids)
    taxa = taxonomy.new_rows(lineages)
    digest = hashlib.sha256(taxonomy.as_given(taxon_ids).encode())
    for table in (proteins, earlier, ecs, sites, hits):
        for name in table.column_names:
            if name not in _UNDIGESTED:
                _absorb(digest, table[name].combine_chunks())
    return Chunk(number, first_ordinal, digest.hexdigest()[:32], proteins, earlier, ecs, sites, hits, taxa, lineages)


def _unnested(records: pa.Table, name: str, ordinals: np.ndarray) -> pa.Table:
    """One row per distinct item of a list column."""
    lists = records[name].combine_chunks()
    items, rows = lists.flatten(), pc.list_parent_indices(lists).to_numpy()
    if name == "ecs":
        table = pa.table({"ordinal": ordinals[rows], "ec": items, "source_key": records["source_key"].take(rows)})
        return table.take(_first_rows(table.select(["ordinal", "ec"])))
    return _distinct(pa.Table.from_struct_array(items).add_column(0, "ordinal", pa.array(ordinals[rows])))


def _distinct(table: pa.Table) -> pa.Table:
    return table.take(_first_rows(table))


def _first_rows(table: pa.Table) -> np.ndarray:
    """Where each distinct row first occurs, in order."""
    if not len(table):
        return np.empty(0, np.int64)
    codes = [pc.dictionary_encode(column.combine_chunks(), "encode").indices.to_numpy() for column in table.columns]
    order = np.lexsort(codes)
    differs = np.any([np.diff(code[order], prepend=-1) != 0 for code in codes], axis=0)
    return np.sort(order[differs])


def _merged(records: pa.Table) -> pa.Table:
    """One row per ordinal, with the first value that any of its records has in each column."""
    ordinals = records["ordinal"].to_numpy()
    distinct = np.unique(ordinals)
    columns = []
    for column in records.columns:
        rows = np.flatnonzero(column.is_valid().to_numpy())
        having, first = np.unique(ordinals[rows], return_index=True)
        chosen = np.full(len(distinct), -1)
        chosen[np.searchsorted(distinct, having)] = rows[first]
        columns.append(column.take(pa.array(chosen, mask=chosen < 0)))
    return pa.Table.from_arrays(columns, schema=records.schema)


def _absorb(digest: "hashlib._Hash", column: pa.Array) -> None:
    """Hash a column's values, whatever the layout of its buffers."""
    digest.update(f"{len(column)},{column.null_count};".encode())
    if column.null_count == len(column):
        return
    if column.null_count:
        digest.update(column.is_valid().to_numpy(zero_copy_only=False).tobytes())
        column = column.drop_null()
    if pa.types.is_string(column.type):
        _, offset_buffer, data = column.buffers()
        offsets = np.frombuffer(offset_buffer, np.int32, len(column) + 1, 4 * column.offset)
        digest.update(np.diff(offsets).tobytes())
        digest.update(memoryview(data or b"")[offsets[0] : offsets[-1]])
    else:
        digest.update(column.to_numpy(zero_copy_only=False).tobytes())
