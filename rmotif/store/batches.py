"""A batch's life in the store: created, filled chunk by chunk, finished, deleted. Callers hold the transaction."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import pyarrow as pa

from rmotif.readers.chunks import Chunk
from rmotif.readers.inputs import Inputs
from rmotif.readers.reading import JOINED
from rmotif.readers.records import records_table
from rmotif.readers.source import Source
from rmotif.store import runs, taxa
from rmotif.store.connection import Connection
from rmotif.store.statements import statement
from rmotif.store.streaming import run_on

PROTEIN_TABLES = ("stored_proteins", "stored_ecs", "stored_sites", "stored_interpro_hits")
BATCH_TABLES = (*PROTEIN_TABLES, "stored_batches", "stored_chunks", "stored_sources", "rule_transactions")
_STORED_AT_ONCE = 16_384


class Counts(NamedTuple):
    proteins: int
    enzymes: int
    sites: int
    hits: int
    next_chunk: int
    next_source: int


class Added(NamedTuple):
    """What storing a chunk changed. Evidence is what a call depends on, for a protein that was stored before."""

    anything: bool
    evidence: bool
    names: bool = False  # Whether stored proteins gained names, which are no part of `anything`.


def find(connection: Connection, name: str) -> int | None:
    """The key of the finished batch with this name."""
    found = connection.execute("SELECT batch_key FROM stored_batches WHERE name = ? AND state = 'ready'", [name])
    return next((key for (key,) in found.fetchall()), None)


def counts(connection: Connection, batch_key: int) -> Counts:
    return Counts(*connection.execute(statement("loading/batch_counts"), {"batch_key": batch_key}).fetchall()[0])


def create(connection: Connection, name: str, taxon_id: int | None = None) -> int:
    created = connection.execute(statement("loading/create_batch"), {"name": name, "taxon_id": taxon_id})
    return int(created.fetchall()[0][0])


def store_chunk(connection: Connection, batch_key: int, chunk: Chunk) -> bool:
    """True if a repeated record gave a protein of an earlier chunk new hits or a taxon, which outdates its call."""
    added = store_rows(connection, batch_key, chunk)
    record_chunk(connection, batch_key, chunk.number, chunk)
    return added.evidence


def store_chunks(connection: Connection, keyed: Sequence[tuple[int, Chunk]]) -> bool:
    """As `store_chunk` for each pair of batch key and chunk, with one insert per table if no record repeats."""
    if any(len(chunk.earlier) for _, chunk in keyed):
        return max(store_chunk(connection, batch_key, chunk) for batch_key, chunk in keyed)
    for _, chunk in keyed:
        taxa.store(connection, chunk.taxa)
    for name, table in zip(("proteins", "ecs", "sites", "hits"), PROTEIN_TABLES, strict=True) if keyed else ():
        rows = pa.concat_tables(_keyed(getattr(chunk, name), batch_key) for batch_key, chunk in keyed)
        run_on(connection, rows.combine_chunks(), f"INSERT INTO {table} BY NAME FROM incoming")
    records = [(key, chunk.number, chunk.first_ordinal, len(chunk), chunk.digest) for key, chunk in keyed]
    columns = {str(place): column for place, column in enumerate(zip(*records, strict=True))}
    run_on(connection, pa.table(columns), "INSERT INTO stored_chunks FROM incoming")
    return False


def store_rows(connection: Connection, batch_key: int, chunk: Chunk) -> Added:
    def run(rows: pa.Table, sql: str) -> int:
        return run_on(connection, _keyed(rows, batch_key), sql)

    def append(rows: pa.Table, table: str) -> int:
        return run(rows, f"INSERT INTO {table} BY NAME FROM incoming")

    taxa.store(connection, chunk.taxa)
    changes, evidence = append(chunk.proteins, "stored_proteins"), 0
    for name, table in (("ecs", "stored_ecs"), ("sites", "stored_sites"), ("hits", "stored_interpro_hits")):
        rows = getattr(chunk, name)
        if len(chunk.earlier):
            is_earlier = rows["ordinal"].to_numpy() < chunk.first_ordinal
            gained = run(rows.filter(is_earlier), statement(f"loading/add_{name}"))
            changes, evidence = changes + gained, evidence + gained * (name == "hits")
            rows = rows.filter(~is_earlier)
        append(rows, table)
    evidence += run(chunk.earlier, statement("loading/add_taxon_ids"))
    changes += evidence + run(chunk.earlier, statement("loading/add_details"))
    named = chunk.earlier.append_column("is_joined", pa.repeat(chunk.number == JOINED, len(chunk.earlier)))
    return Added(changes > 0, evidence > 0, run(named, statement("loading/add_names")) > 0)


def record_chunk(connection: Connection, batch_key: int, number: int, chunk: Chunk) -> None:
    values = [batch_key, number, chunk.first_ordinal, len(chunk), chunk.digest]
    connection.execute("INSERT INTO stored_chunks VALUES (?, ?, ?, ?, ?)", values)


def record_source(connection: Connection, batch_key: int | None, source_key: int, source: Source) -> None:
    values = [batch_key, source_key, source.location, source.format.name, source.release, source.records]
    connection.execute("INSERT INTO stored_sources VALUES (?, ?, ?, ?, ?, ?)", values)


def fingerprint(digests: Iterable[str]) -> str:
    return hashlib.sha256("".join(digests).encode()).hexdigest()[:32]


def finish(connection: Connection, batch_key: int, inputs: Inputs, first_source: int = 0) -> None:
    """Record the sources and make the batch visible."""
    for source_key, source in enumerate(inputs.of_batch, first_source):
        record_source(connection, batch_key, source_key, source)
    digests = connection.execute("SELECT digest FROM stored_chunks WHERE batch_key = ? ORDER BY chunk", [batch_key])
    content = fingerprint(digest for (digest,) in digests.fetchall())
    connection.execute(statement("loading/finish_batch"), {"batch_key": batch_key, "fingerprint": content})


def stored_record_tables(connection: Connection, batch_key: int) -> Iterator[pa.Table]:
    """A batch's proteins in order, with what side data is joined by. The connection is free between tables."""
    for low in range(0, counts(connection, batch_key).proteins, _STORED_AT_ONCE):
        place = {"batch_key": batch_key, "low": low, "high": low + _STORED_AT_ONCE}
        rows = connection.sql(statement("loading/stored_records"), params=place).to_arrow_table()
        yield records_table(**{name: rows[name].combine_chunks() for name in rows.column_names})


def outdate_calls(connection: Connection, batch_key: int) -> None:
    """The batch has changed: its calls stop being current, and are kept only to show what changes."""
    states = _run_states(connection, batch_key)
    for run_key, state in states.items():
        if state == "running" or (state == "previous" and "current" in states.values()):
            runs.delete(connection, run_key)
    connection.execute("UPDATE runs SET state = 'previous' WHERE batch_key = ?", [batch_key])


def delete(connection: Connection, batch_key: int) -> None:
    """Delete a batch with all its rows, runs and calls."""
    for run_key in _run_states(connection, batch_key):
        runs.delete(connection, run_key)
    for table in BATCH_TABLES:
        connection.execute(f"DELETE FROM {table} WHERE batch_key = ?", [batch_key])


def _run_states(connection: Connection, batch_key: int) -> dict[int, str]:
    return dict(connection.execute("SELECT run_key, state FROM runs WHERE batch_key = ?", [batch_key]).fetchall())


def _keyed(rows: pa.Table, batch_key: int) -> pa.Table:
    return rows.add_column(0, "batch_key", pa.repeat(batch_key, len(rows)))
