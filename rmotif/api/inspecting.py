"""The verbs that look at and tidy the database."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rmotif.api.base import Verbs

if TYPE_CHECKING:
    import pyarrow as pa
    from duckdb import DuckDBPyRelation

    from rmotif.store.dropping import Dropped
    from rmotif.store.inventory import Inventory

Parameters = Sequence[object] | Mapping[str, object] | None


class Inspecting(Verbs):
    def sql(self, query: str, parameters: Parameters = None, *, write: bool = False) -> pa.Table:
        """The rows of a query, with `parameters` for its `?` or `$name` marks. Other statements need `write`."""
        with self.relation(query, parameters, write=write) as rows:
            return rows.to_arrow_table()

    @contextmanager
    def relation(self, query: str, parameters: Parameters = None, *, write: bool = False) -> Iterator[DuckDBPyRelation]:
        """As `sql`, for a result too large to hold: a DuckDB relation that can be streamed within the block."""
        from rmotif.errors import RmotifError
        from rmotif.resources import granted_threads
        from rmotif.store.connection import connect
        from rmotif.store.queries import require_queries, short_errors

        with connect(self.path, write=write) as connection, short_errors():
            connection.execute(f"SET threads = {granted_threads()}")
            if not connection.extract_statements(query):
                raise RmotifError("The query is empty. Try: rmotif sql 'SELECT * FROM batches'")
            if not write:
                require_queries(connection, query)
            yield connection.sql(query, params=parameters)

    def info(self) -> Inventory:
        """The batches, the model and the releases of their sources."""
        from rmotif.store.connection import connect
        from rmotif.store.inventory import take_inventory

        with connect(self.path) as connection:
            return take_inventory(connection, self.path)

    def drop(self, *batches: str, unfinished: bool = False, compact: bool = True) -> Dropped:
        """Remove batches and their calls, or only their `unfinished` work. With `compact`, the file shrinks."""
        from rmotif.store.dropping import drop

        return drop(self.path, batches, unfinished=unfinished, shrink=compact, progress=self.progress)
