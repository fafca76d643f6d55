"""What the miner knows about InterPro entries and taxa. Any of it may be missing."""

from dataclasses import dataclass, field

import pyarrow as pa

from rmotif.store.connection import Connection


def _empty(**columns: pa.DataType) -> pa.Table:
    return pa.schema(columns).empty_table()


@dataclass(frozen=True)
class Vocabulary:
    interpro_entries: pa.Table = field(default_factory=lambda: _empty(interpro_id=pa.string(), type=pa.string()))
    interpro_parents: pa.Table = field(default_factory=lambda: _empty(interpro_id=pa.string(), parent_id=pa.string()))
    taxa: pa.Table = field(default_factory=lambda: _empty(taxon_id=pa.int32(), name=pa.string(), rank=pa.string()))


def read_vocabulary(connection: Connection) -> Vocabulary:
    return Vocabulary(
        connection.sql("SELECT interpro_id, type FROM interpro_entries").to_arrow_table(),
        connection.sql("SELECT interpro_id, parent_id FROM interpro_parents").to_arrow_table(),
        connection.sql("SELECT taxon_id, name, rank FROM taxa").to_arrow_table(),
    )
