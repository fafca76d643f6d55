"""InterPro's protein2ipr.dat: accession, entry, its name, signature, start and stop."""

from collections.abc import Iterator

import pyarrow as pa

from rmotif.readers.columns import refuse
from rmotif.readers.interpro.hits import hits_of, side_records
from rmotif.readers.interpro.rows import Rows, rows_of
from rmotif.readers.slabs import parse_slabs
from rmotif.readers.source import Source


def read(source: Source) -> Iterator[pa.Table]:
    return parse_slabs(source, _records, rows_of(source, r"IPR\d{6}"))


def _records(rows: Rows) -> pa.Table:
    refuse(rows.widths < 6, "it has fewer than six columns")
    return side_records(hits_of(rows.texts(1), rows.texts(4), rows.texts(5)), rows.lines, protein_id=rows.texts(0))
