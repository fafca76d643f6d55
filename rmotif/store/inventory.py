"""What a database holds: its batches, its model and their sources."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from rmotif.display import Displayed, Preview
from rmotif.store.connection import connect
from rmotif.store.migrations import format_version
from rmotif.store.statements import statement


@dataclass(frozen=True)
class BatchEntry:
    """A row of the `batches` view."""

    batch: str
    state: str
    proteins: int
    with_ec: int
    model_id: str | None
    taxon_id: int | None
    sources: list[str] | None
    releases: str | None
    loaded_at: datetime
    called: int | None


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
    calibration: str | None
    caveat: str | None


@dataclass(frozen=True)
class SourceEntry:
    batch: str | None  # None for a vocabulary.
    location: str
    format: str
    release: str | None
    records: int | None


@dataclass(frozen=True, repr=False)
class Inventory(Displayed):
    path: Path
    size: int
    format_version: int
    model: ModelEntry | None
    batches: list[BatchEntry]
    sources: list[SourceEntry]

    def preview(self) -> Preview:
        model = f"model {self.model.model_id}" if self.model else "no model"
        rows = [(b.batch, b.state, b.proteins, b.with_ec, b.called) for b in self.batches]
        notes = [self.model.caveat] if self.model and self.model.caveat else []
        return Preview(f"{self.path}: {model}", ("batch", "state", "proteins", "with_ec", "called"), rows, notes)


def take_inventory(path: Path) -> Inventory:
    with connect(path) as connection:
        model = next(iter(connection.execute(statement("running/current_model")).fetchall()), None)
        fitted = connection.execute("SELECT calibration, caveat FROM model_calibration WHERE is_current").fetchall()
        return Inventory(
            path=path,
            size=path.stat().st_size,
            format_version=format_version(connection),
            model=ModelEntry(*model, *fitted[0]) if model else None,
            batches=[
                BatchEntry(*row) for row in connection.execute("FROM batches ORDER BY loaded_at, batch").fetchall()
            ],
            sources=[SourceEntry(*row) for row in connection.execute(statement("running/sources")).fetchall()],
        )
