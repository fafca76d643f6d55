"""Storing a vocabulary in place of the one loaded before."""

from itertools import islice

import pyarrow as pa

from rmotif.readers.source import Source
from rmotif.store.batches import record_source
from rmotif.store.connection import Connection
from rmotif.store.streaming import run_on

# The rows that each format replaces. ENZYME's entries and its classes share a table.
_TARGETS = {
    "ENZYME": ("enzymes", "ec NOT LIKE '%-'"),
    "ENZYME classes": ("enzymes", "ec LIKE '%-'"),
    "InterPro entries": ("interpro_entries", "true"),
    "InterPro tree": ("interpro_parents", "true"),
    "interpro2go": ("interpro_go", "true"),
    "ec2go": ("ec_go", "true"),
}


def store(connection: Connection, source: Source) -> None:
    table, condition = _TARGETS[source.format.name]
    connection.execute(f"DELETE FROM {table} WHERE {condition}")
    schema = connection.sql(f"FROM {table} LIMIT 0").to_arrow_table().schema
    records = source.read()
    while rows := list(islice(records, 20_000)):
        incoming = pa.table([list(column) for column in zip(*rows, strict=True)], schema=schema)
        key = schema.names[0] if table in ("enzymes", "interpro_entries") else ", ".join(schema.names)
        distinct = f"SELECT DISTINCT ON ({key}) * FROM incoming ANTI JOIN {table} USING ({key})"
        source.records += run_on(connection, incoming, f"INSERT INTO {table} {distinct}")
    connection.execute("DELETE FROM stored_sources WHERE batch_key IS NULL AND format = ?", [source.format.name])
    record_source(connection, None, [*_TARGETS].index(source.format.name), source)
