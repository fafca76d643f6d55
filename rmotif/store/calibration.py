"""What a reader must know about a model's confidences."""

import json
from collections.abc import Sequence

from rmotif.store import views
from rmotif.store.connection import Connection
from rmotif.store.statements import statement


def caveat(connection: Connection) -> str | None:
    """Of the current model; None if it was calibrated on clades that it had not seen."""
    rows = connection.execute("SELECT caveat FROM model_calibration WHERE is_current").fetchall()
    return rows[0][0] if rows else None


def caveats(connection: Connection, batches: Sequence[str]) -> list[str]:
    """Of the models that made these batches' calls."""
    return [text for (text,) in connection.execute(statement("store/caveats"), {"batches": list(batches)}).fetchall()]


def caveats_of(connection: Connection, calibrated: bool, clades_held_out: bool) -> list[str]:
    """Of a model that is not stored."""
    settings = json.dumps({"calibrated": calibrated, "clades_held_out": clades_held_out})
    stand_in = "WITH models AS (SELECT '' AS model_id, FALSE AS is_current, ? AS settings)"
    query = f"{stand_in} SELECT caveat FROM (\n{views.definitions()['model_calibration']}\n) WHERE caveat NOT NULL"
    return [text for (text,) in connection.execute(query, [settings]).fetchall()]
