"""What a database holds: its batches, its model and their sources."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from rmotif.store.connection import connect
from rmotif.store.migrations import format_version
from rmotif.store.statements import statement


@dataclass(frozen=True)
class BatchEntry:
    """A row of the `batches` view."""

    batch: str
    state: str
    proteins: int
    with_ec: int | None
    model_id: str | None
    taxon_id: int | None
    sources: list[str] | None
    releases: str | None
    loaded_at: datetime


@dataclass(frozen=True)
class ModelEntry:
    model_id: str
    trained_at: datetime
    rmotif_version: str
    proteins: int
    releases: str | None
    threshold: float
    ecs: int
    families: int
    motifs: int
    rules: int


@dataclass(frozen=True)
class SourceEntry:
    batch: str | None  # None for a vocabulary.
    location: str
    format: str
    release: str | None
    records: int | None


@dataclass(frozen=True)
class Inventory:
    path: Path
    size: int
    format_version: int
    model: ModelEntry | None
    batches: list[BatchEntry]
    sources: list[SourceEntry]


def take_inventory(path: Path) -> Inventory:
    with connect(path) as connection:
        model = next(iter(connection.execute(statement("running/current_model")).fetchall()), None)
        return Inventory(
            path=path,
            size=path.stat().st_size,
            format_version=format_version(connection),
            model=ModelEntry(*model) if model else None,
            batches=[
                BatchEntry(*row) for row in connection.execute("FROM batches ORDER BY loaded_at, batch").fetchall()
            ],
            sources=[SourceEntry(*row) for row in connection.execute(statement("running/sources")).fetchall()],
        )
