"""The proteins to learn from."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.api.base import REFERENCE
from rmotif.calling.settings import TrainingSettings
from rmotif.errors import RmotifError
from rmotif.store.connection import Connection, scratch
from rmotif.store.statements import statement

MIN_LENGTH = 20  # Residues; a shorter protein is neither learned from nor annotated.
_CELLULAR_ORGANISMS = 131567
CLADE_LEVELS = 3


def read_reference(connection: Connection, settings: TrainingSettings) -> pa.Table:
    """The table that sql/training/reference.sql describes."""
    parameters = {
        "batch": REFERENCE,
        "min_length": MIN_LENGTH,
        "fragments": settings.include_fragments,
        "unreviewed": settings.include_unreviewed,
    }
    return connection.sql(statement("training/reference"), params=parameters).to_arrow_table().combine_chunks()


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


def sizes_of(lists: pa.Array | pa.ChunkedArray) -> np.ndarray:
    return np.asarray(pc.list_value_length(lists).fill_null(0))


def is_enzyme(proteins: pa.Table) -> np.ndarray:
    return sizes_of(proteins["ecs"]) > 0


def broad_clades(lineages: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """The top three taxa of each lineage, such as Eukaryota, Opisthokonta and Fungi; 0 where it has fewer."""
    sizes, taxa = sizes_of(lineages), np.append(np.asarray(pc.list_flatten(lineages)), 0)
    ends = np.cumsum(sizes)
    starts = ends - sizes
    places = (starts + (taxa[starts] == _CELLULAR_ORGANISMS))[:, None] + np.arange(CLADE_LEVELS)
    return np.asarray(taxa[np.where(places < ends[:, None], places, -1)], np.int32)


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
