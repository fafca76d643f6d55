"""The proteins to learn from."""

import numpy as np
import pyarrow as pa

from rmotif.calling.lineages import broad_clades
from rmotif.constants import MIN_LENGTH, REFERENCE
from rmotif.errors import RmotifError
from rmotif.kernels.arrays import sizes_of
from rmotif.store import batches
from rmotif.store.connection import Connection, scratch
from rmotif.store.statements import statement
from rmotif.training.settings import TrainingSettings

_READ_AT_ONCE = 65_536  # Proteins. DuckDB cannot spill the lists that it gathers for them.


def read_reference(connection: Connection, settings: TrainingSettings) -> pa.Table:
    return read_proteins(connection, REFERENCE, settings.include_fragments, settings.include_unreviewed)


def read_proteins(connection: Connection, batch: str, fragments: bool, unreviewed: bool) -> pa.Table:
    """The table that sql/training/reference.sql describes."""
    batch_key, query = batches.find(connection, batch), statement("training/reference")
    chosen = {"batch_key": batch_key, "min_length": MIN_LENGTH, "fragments": fragments, "unreviewed": unreviewed}
    count = 0 if batch_key is None else batches.counts(connection, batch_key).proteins
    ranges = [{"first": first, "last": first + _READ_AT_ONCE - 1} for first in range(0, count + 1, _READ_AT_ONCE)]
    parts = [connection.sql(query, params=chosen | each).to_arrow_table() for each in ranges]
    return pa.concat_tables(parts).combine_chunks()


def require_enzymes(proteins: pa.Table) -> None:
    if not len(proteins):
        raise RmotifError(
            f"The batch `{REFERENCE}` has no protein to learn from. Give `rmotif train` files, or run `rmotif fetch`. "
            "Fragments and unreviewed entries count only with --include-fragments and --include-unreviewed."
        )
    if not is_enzyme(proteins).any():
        raise RmotifError(
            f"No protein in the batch `{REFERENCE}` has an EC number. Train on UniProt entries, "
            "or on a table with id, sequence and EC columns."
        )


def is_enzyme(proteins: pa.Table) -> np.ndarray:
    return sizes_of(proteins["ecs"]) > 0


def distinct_proteins(proteins: pa.Table) -> pa.Table:
    """Without repeats of a sequence under the same EC numbers, and with `clades`."""
    clades = broad_clades(proteins["lineage"])
    offsets = np.concatenate(([0], np.cumsum((clades > 0).sum(axis=1)))).astype(np.int32)
    copies = {
        "place": np.arange(len(proteins)),
        "sequence_hash": proteins["sequence_hash"],
        "ecs": proteins["ecs"],
        "site_count": sizes_of(proteins["sites"]),
        "clades": pa.ListArray.from_arrays(offsets, clades[clades > 0]),
    }
    with scratch() as connection:
        connection.register("copies", pa.table(copies))
        kept = connection.sql(statement("training/distinct_proteins")).to_arrow_table()
    return proteins.take(kept["place"]).append_column("clades", kept["clades"])
