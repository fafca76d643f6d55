"""Which batch each genome belongs in, and storing many genomes in a few statements."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from itertools import count
from pathlib import Path

import pyarrow as pa

from rmotif.readers.chunks import Chunk
from rmotif.readers.source import Source
from rmotif.running.genome_files import Genome
from rmotif.schemas import Annotated
from rmotif.store import batches, runs
from rmotif.store.connection import Connection
from rmotif.store.selection import is_reference
from rmotif.store.statements import statement
from rmotif.store.streaming import run_on


@dataclass(frozen=True)
class Stored:
    """A finished batch."""

    key: int
    name: str
    fingerprint: str
    files_digest: str | None  # None unless it was made as one of many genomes.
    locations: list[str]
    run_key: int | None  # None unless its calls are what this run would make.


@dataclass
class Placed:
    """A genome on its way into its batch."""

    genome: Genome
    name: str
    old: Stored | None
    outcome: str = "new"  # As in GenomeOutcome.
    error: str | None = None
    digest: str = ""
    chunks: list[Chunk] = field(default_factory=list)  # The proteins to annotate.
    sources: list[Source] = field(default_factory=list)  # If its files were read.
    notes: list[str] = field(default_factory=list)


def files_digest(files: Sequence[Path], genetic_code: int | None) -> str:
    digest = hashlib.sha256(repr(genetic_code).encode())
    for file in files:
        with file.open("rb") as opened:
            digest.update(hashlib.file_digest(opened, "sha256").digest())
    return digest.hexdigest()[:32]


def place(stored: list[Stored], genomes: list[Genome], replace: bool, genetic_code: int | None) -> list[Placed]:
    """A genome keeps the batch that its files made, and never takes another's unless it may `replace` it."""
    by_file = {location: old for old in stored if old.files_digest for location in old.locations}
    by_name = {old.name: old for old in stored}
    placed: dict[int, Placed] = {}
    used = set()

    def is_its_own(old: Stored, genome: Genome) -> bool:
        if replace or (old.locations and {*old.locations} <= {*map(str, genome.found)}):
            return True
        return all(map(Path.is_file, genome.files)) and old.files_digest == files_digest(genome.files, genetic_code)

    for number, genome in enumerate(genomes):
        old = next((by_file[file] for file in map(str, (*genome.files, *genome.found)) if file in by_file), None)
        if old and old.name not in used:
            placed[number] = Placed(genome, old.name, old)
            used.add(old.name)
    for number, genome in enumerate(genomes):
        for name in () if number in placed else _names(genome):
            if (
                name not in used
                and not is_reference(name)
                and (name not in by_name or is_its_own(by_name[name], genome))
            ):
                placed[number] = Placed(genome, name, by_name.get(name))
                used.add(name)
                break
    return [placed[number] for number in range(len(genomes))]


def _names(genome: Genome) -> Iterator[str]:
    yield from genome.names
    yield from (f"{genome.names[0].replace('reference-', 'reference_')}-{number}" for number in count(2))


def read_stored(connection: Connection, conditions: runs.RunConditions) -> list[Stored]:
    return [
        Stored(*row) for row in connection.execute(statement("running/genome_batches"), asdict(conditions)).fetchall()
    ]


def store(
    connection: Connection, annotated: list[tuple[Placed, Annotated | None]], conditions: runs.RunConditions
) -> None:
    """Within the caller's transaction. A genome without calls only gets the present places of its files."""
    keys = connection.execute(f"SELECT nextval('batch_keys'), nextval('run_keys') FROM range({len(annotated)})")
    new_batches, new_sources, new_runs, chunks, calls, renewed = [], [], [], [], [], []
    for (placed, made), (batch_key, run_key) in zip(annotated, sorted(keys.fetchall()), strict=True):
        if placed.old and placed.outcome == "changed":
            batches.delete(connection, placed.old.key)
        elif placed.old:
            batch_key = placed.old.key
            change = "UPDATE stored_batches SET files_digest = ?, taxon_id = ? WHERE batch_key = ?"
            connection.execute(change, [placed.digest, conditions.taxon_id, batch_key])
            if placed.sources:
                connection.execute("DELETE FROM stored_sources WHERE batch_key = ?", [batch_key])
        if placed.outcome in ("new", "changed"):
            content = batches.fingerprint(chunk.digest for chunk in placed.chunks)
            batch = {"name": placed.name, "state": "ready", "fingerprint": content, "files_digest": placed.digest}
            new_batches.append(batch | {"batch_key": batch_key, "taxon_id": conditions.taxon_id})
            chunks += [(batch_key, chunk) for chunk in placed.chunks]
        for source_key, source in enumerate(placed.sources):
            about = {"location": source.location, "format": source.format.name, "release": source.release}
            new_sources.append(about | {"batch_key": batch_key, "source_key": source_key, "records": source.records})
        if made:
            run = {"input": str(placed.genome.files[0]), "proteins_done": sum(map(len, placed.chunks))}
            new_runs.append(asdict(conditions) | run | {"run_key": run_key, "batch_key": batch_key, "state": "current"})
            calls.append((run_key, 0, made))
            if placed.outcome == "renewed":
                new_runs[-1]["state"] = "running"
                renewed.append((run_key, batch_key))
    for table, rows in (("stored_batches", new_batches), ("stored_sources", new_sources), ("runs", new_runs)):
        run_on(connection, pa.Table.from_pylist(rows), f"INSERT INTO {table} BY NAME FROM incoming")
    batches.store_chunks(connection, chunks)
    runs.store_calls(connection, calls)
    for run_key, batch_key in renewed:
        runs.make_current(connection, run_key, batch_key)
