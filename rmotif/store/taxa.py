"""The table `taxa`."""

import pyarrow as pa

from rmotif.readers.taxonomy import Taxonomy
from rmotif.store.connection import Connection
from rmotif.store.statements import statement
from rmotif.store.streaming import run_on


def known(connection: Connection) -> Taxonomy:
    return Taxonomy(connection.sql(statement("loading/known_taxa")).to_arrow_table())


def store(connection: Connection, rows: pa.Table) -> int:
    return run_on(connection, rows, statement("loading/store_taxa"))


def refresh(connection: Connection, taxonomy: Taxonomy) -> None:
    """Rewrite the stored lineages that new input has completed."""
    if not taxonomy.has_met_lineages:
        return
    taxonomy.place_again()
    stored = connection.sql("SELECT taxon_id FROM taxa").to_arrow_table()["taxon_id"]
    for start in range(0, len(stored), 100_000):
        store(connection, taxonomy.rows(stored.slice(start, 100_000).to_pylist()))
