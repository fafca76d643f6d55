"""Side records in temporary files, found by id or MD5 at a cost that hardly grows with their number.

DuckDB hashes and sorts the keys, on disk if need be. It would scan all records for each chunk, so the look-up is a
binary search, and the records are read from a mapped Arrow file.
"""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.bundled import SQL
from rmotif.schemas import SIDE_RECORDS

_STORED = pa.schema([*SIDE_RECORDS, ("file", pa.int32()), ("short_id", pa.string()), ("record", pa.int64())])
_ROWS_AT_ONCE = 1 << 16
_BYTES_AT_ONCE = 24 << 20


def short_ids(ids: pa.Array) -> pa.Array:
    """The accession in `sp|P12345|X_Y`; any other id as it is."""
    return pc.replace_substring_regex(ids, r"^(?:sp|tr)\|([^|]+).*", r"\1")


class SideIndex:
    """Numbers the records of the tables, each of which comes with the number of its file. `stack` removes the files."""

    def __init__(self, tables: Iterable[tuple[int, pa.Table]], stack: ExitStack) -> None:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="rmotif-", ignore_cleanup_errors=True)))
        settings = {"threads": "1", "memory_limit": "256MB", "temp_directory": str(folder / "sorting")}
        self._connection = stack.enter_context(duckdb.connect(config=dict(settings)))
        self._connection.execute("SET enable_progress_bar = false")
        self.count = 0
        with pa.ipc.new_file(str(folder / "records"), _STORED) as file:
            for table in _gathered(self._numbered(tables)):
                file.write_table(table)
        records = pa.ipc.open_file(stack.enter_context(pa.memory_map(str(folder / "records")))).read_all()
        self.has_md5 = records["md5"].null_count < self.count
        self._batches = records.to_batches()
        self._bounds = np.cumsum([0, *map(len, self._batches)])

        index = self._run("side_index", records.select(["record", "short_id", "md5"]))
        with (folder / "key").open("wb") as keys, (folder / "record").open("wb") as numbers:
            for batch in index.to_arrow_reader(_ROWS_AT_ONCE):
                keys.write(batch["key"].to_numpy().data)
                numbers.write(batch["record"].to_numpy().data)
        if self.count:
            self._keys = np.memmap(folder / "key", np.uint64, "r")
            self._numbers = np.memmap(folder / "record", np.int64, "r")

    def keys(self, ids: pa.Array, sequences: pa.Array) -> pa.Table:
        """Each protein's short_id and md5, and the key of each."""
        proteins = pa.table({"short_id": short_ids(ids), "sequence": sequences})
        return self._run("protein_keys", proteins).to_arrow_table().append_column("short_id", proteins["short_id"])

    def find(self, keys: pa.Table, by: str, rows: np.ndarray) -> pa.Table:
        """The records that share their short_id or md5 with these rows of `keys`, each with that `row`."""
        wanted = keys[f"{by}_key"].to_numpy()[rows]
        low, high = (np.searchsorted(self._keys, wanted, side) for side in ("left", "right"))
        counts = high - low
        numbers = self._numbers[np.arange(counts.sum()) + np.repeat(high - np.cumsum(counts), counts)]
        order = np.argsort(numbers, kind="stable")
        found = self.take(numbers[order]).append_column("row", pa.array(np.repeat(rows, counts)[order]))
        return found.filter(pc.equal(found[by], keys[by].take(found["row"])))

    def take(self, numbers: np.ndarray) -> pa.Table:
        """The records with these numbers, which ascend."""
        cuts = np.searchsorted(numbers, self._bounds)
        parts = [
            self._batches[batch].take(numbers[cuts[batch] : cuts[batch + 1]] - self._bounds[batch])
            for batch in np.flatnonzero(np.diff(cuts))
        ]
        return pa.Table.from_batches(parts, _STORED).combine_chunks()

    def _numbered(self, tables: Iterable[tuple[int, pa.Table]]) -> Iterator[pa.Table]:
        for file, table in tables:
            numbers = pa.arange(self.count, self.count + len(table))
            added = [np.full(len(table), file, np.int32), short_ids(table["protein_id"]), numbers]
            self.count += len(table)
            yield pa.table([*table.columns, *added], schema=_STORED)

    def _run(self, name: str, rows: pa.Table) -> duckdb.DuckDBPyRelation:
        self._connection.register("incoming", rows.to_reader())
        return self._connection.sql((SQL / "reading" / f"{name}.sql").read_text(encoding="utf-8"))


def _gathered(tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """In large tables, since a look-up pays for each that it touches."""
    waiting, size = [], 0
    for table in tables:
        waiting.append(table)
        if (size := size + table.nbytes) >= _BYTES_AT_ONCE:
            yield pa.concat_tables(waiting).combine_chunks()
            waiting, size = [], 0
    if waiting:
        yield pa.concat_tables(waiting).combine_chunks()
