"""Tables of calls without the doubtful ones, or with one row per protein."""

import pyarrow as pa
import pyarrow.compute as pc

from rmotif.schemas import ANNOTATIONS
from rmotif.store.connection import scratch
from rmotif.store.statements import statement


def table_rows(rows: pa.Table, min_confidence: float | None, one_row_per_protein: bool) -> pa.Table:
    rows = rows.select(ANNOTATIONS.names).cast(ANNOTATIONS)
    if min_confidence:
        rows = _reshaped(rows, "export/confident_calls", {"min_confidence": min_confidence})
    return _reshaped(rows, "export/one_row_per_protein", {}) if one_row_per_protein else rows


def protein_products(rows: pa.Table, min_confidence: float) -> dict[str, str]:
    """The name that each protein's confident, complete calls give it together."""
    sure = pc.and_(pc.equal(rows["status"], "called"), pc.greater_equal(rows["confidence"], min_confidence))
    proteins = rows.filter(sure)
    if len(pc.unique(proteins["protein_id"])) < len(proteins):
        proteins = table_rows(proteins, None, True)
    return dict(zip(proteins["protein_id"].to_pylist(), proteins["product"].to_pylist(), strict=True))


def _reshaped(rows: pa.Table, query: str, parameters: dict[str, float]) -> pa.Table:
    with scratch() as connection:
        connection.register("calls", rows.append_column("place", pa.arange(0, len(rows))))
        reshaped = connection.sql(statement(query), params=parameters).to_arrow_table()
    return reshaped.select(ANNOTATIONS.names).cast(ANNOTATIONS)
