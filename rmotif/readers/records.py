"""What the readers yield, and the Arrow form in which proteins travel on."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

import pyarrow as pa

from rmotif.schemas import RECORDS, SIDE_RECORDS


class Site(NamedTuple):
    kind: str
    start: int
    stop: int
    description: str | None


@dataclass(frozen=True, slots=True)
class Organism:
    """As far as the input describes it. The lineage runs from the top of the tree down."""

    taxon_id: int | None
    name: str | None = None
    lineage_names: tuple[str, ...] = ()
    lineage_ids: tuple[int, ...] = ()
    lineage_ranks: tuple[str | None, ...] = ()


@dataclass(slots=True)
class Protein:
    """One record, with its sequence as written."""

    protein_id: str
    sequence: str
    line: int | None = None
    description: str | None = None
    organism: Organism | None = None
    reviewed: bool | None = None
    fragment: bool | None = None
    ecs: Sequence[str] = ()
    contig: str | None = None
    gene_start: int | None = None
    gene_stop: int | None = None
    strand: int | None = None
    gene: str | None = None
    entry_name: str | None = None


_RECORDS_PER_TABLE = 2048
_RESIDUES_PER_TABLE = 1 << 21


class Columns(NamedTuple):
    """Many records at once, from the readers that must be fast. Row i's organism is `organisms[choices[i]]`.

    That fills in `taxon_id` and, where the reader leaves it null, `organism`.
    """

    records: pa.Table
    organisms: Sequence[Organism | None] = ()
    choices: pa.Array | None = None


def records_table(**columns: pa.Array) -> pa.Table:
    """A table shaped like RECORDS, null in the columns not given."""
    return _shaped(RECORDS, columns)


def side_table(**columns: pa.Array) -> pa.Table:
    """A table shaped like SIDE_RECORDS, null in the columns not given."""
    return _shaped(SIDE_RECORDS, columns)


def _shaped(schema: pa.Schema, columns: dict[str, pa.Array]) -> pa.Table:
    rows = len(columns["protein_id"])
    arrays = [columns[field.name] if field.name in columns else pa.nulls(rows, field.type) for field in schema]
    return pa.Table.from_arrays(arrays, schema=schema)


def with_columns(table: pa.Table, **columns: pa.Array) -> pa.Table:
    for name, column in columns.items():
        table = table.set_column(table.schema.get_field_index(name), name, column)
    return table


def in_groups(proteins: Iterable[Protein]) -> Iterator[list[Protein]]:
    group, residues = [], 0
    for protein in proteins:
        group.append(protein)
        residues += len(protein.sequence)
        if len(group) == _RECORDS_PER_TABLE or residues >= _RESIDUES_PER_TABLE:
            yield group
            group, residues = [], 0
    if group:
        yield group


def to_columns(proteins: list[Protein]) -> Columns:
    columns = {
        field.name: pa.array(list(map(attrgetter(field.name), proteins)), field.type)
        for field in RECORDS
        if hasattr(Protein, field.name) and field.name != "organism"
    }
    return Columns(records_table(**columns), [protein.organism for protein in proteins], pa.array(range(len(proteins))))
