"""Storing a vocabulary in place of the one loaded before."""

from itertools import islice

import pyarrow as pa

from rmotif.readers.source import Source
from rmotif.readers.vocabularies import PATHWAY_TABLE
from rmotif.store.batches import record_source
from rmotif.store.connection import Connection
from rmotif.store.statements import statement
from rmotif.store.streaming import run_on

_RHEA_LINKS = ("Rhea cross-references", "Rhea EC numbers", "Rhea KEGG ids", "Rhea MetaCyc ids")
# The rows that each format replaces. Some formats share a table.
_TARGETS = {
    "ENZYME": ("enzymes", "ec NOT LIKE '%-'"),
    "ENZYME classes": ("enzymes", "ec LIKE '%-'"),
    "InterPro entries": ("interpro_entries", "true"),
    "InterPro tree": ("interpro_parents", "true"),
    "interpro2go": ("interpro_go", "true"),
    "ec2go": ("ec_go", "true"),
    **{name: ("rhea_links", f"source = '{name}'") for name in _RHEA_LINKS},
    "Rhea directions": ("rhea_directions", "true"),
    "UniPathway": ("stored_steps", "source = 'UniPathway'"),
}
TABLES = tuple(dict.fromkeys(table for table, _ in _TARGETS.values()))
_KEYS = {"enzymes": "ec", "interpro_entries": "interpro_id", "stored_steps": "source, pathway_id, step"}


def store(connection: Connection, source: Source) -> None:
    if source.format is PATHWAY_TABLE:
        _store_own_pathways(connection, source)
        return
    table, condition = _TARGETS[source.format.name]
    connection.execute(f"DELETE FROM {table} WHERE {condition}")
    _insert(connection, source, table)
    connection.execute("DELETE FROM stored_sources WHERE batch_key IS NULL AND format = ?", [source.format.name])
    record_source(connection, None, [*_TARGETS].index(source.format.name), source)


def _store_own_pathways(connection: Connection, source: Source) -> None:
    """A file replaces what it brought before, and other files' pathways with the same ids. The rest stay."""
    if source.size is None:  # The name of a pipe says nothing about what came through it before.
        connection.execute("UPDATE stored_steps SET source = 'a pipe' WHERE source = ?", [source.location])
    connection.execute("DELETE FROM stored_steps WHERE source = ?", [source.location])
    connection.execute("DELETE FROM stored_sources WHERE batch_key IS NULL AND location = ?", [source.location])
    _insert(connection, source, "stored_steps")
    connection.execute(statement("store/drop_redefined_pathways"), {"source": source.location})
    record_source(connection, None, len(_TARGETS), source)


def _insert(connection: Connection, source: Source, table: str) -> None:
    schema = connection.sql(f"FROM {table} LIMIT 0").to_arrow_table().schema
    key = _KEYS.get(table, ", ".join(schema.names))
    records = source.read()
    while rows := list(islice(records, 20_000)):
        incoming = pa.table([list(column) for column in zip(*rows, strict=True)], schema=schema)
        distinct = f"SELECT DISTINCT ON ({key}) * FROM incoming ANTI JOIN {table} USING ({key})"
        source.records += run_on(connection, incoming, f"INSERT INTO {table} {distinct}")
