"""What a reader must know about a model's confidences."""

from collections.abc import Sequence

from rmotif.store.connection import Connection
from rmotif.store.statements import statement


def caveat(connection: Connection) -> str | None:
    """Of the current model; None if it was calibrated on clades that it had not seen."""
    rows = connection.execute("SELECT caveat FROM model_calibration WHERE is_current").fetchall()
    return rows[0][0] if rows else None


def caveats(connection: Connection, batches: Sequence[str]) -> list[str]:
    """Of the models that made these batches' calls."""
    return [text for (text,) in connection.execute(statement("store/caveats"), {"batches": list(batches)}).fetchall()]
