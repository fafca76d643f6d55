"""The table that a verb answers with."""

from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from rmotif.display import Displayed, Preview


@dataclass(frozen=True, repr=False)
class Rows(Displayed):
    """An Arrow table with notes. It has the table's methods, such as `to_pandas` and `to_pylist`."""

    title: str
    table: pa.Table
    notes: list[str]  # What a reader of the rows must know.

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "table":
            raise AttributeError(name)
        return getattr(self.table, name)

    def __getitem__(self, column: str) -> pa.ChunkedArray:
        return self.table[column]

    def __len__(self) -> int:
        return len(self.table)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.table.__arrow_c_stream__(requested_schema)

    def preview(self) -> Preview:
        shown = self.table.drop_columns([name for name in ("sequence",) if name in self.table.column_names])
        rows = [list(row.values()) for row in shown[:100].to_pylist()]
        return Preview(self.title, shown.column_names, rows, self.notes, len(shown))
