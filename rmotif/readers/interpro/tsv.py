"""InterProScan 5 and 6 TSV: 11 to 15 columns, mixed, with `-` or nothing for an absent value."""

from collections.abc import Iterator

import pyarrow as pa

from rmotif.readers.columns import whole_numbers
from rmotif.readers.interpro.hits import hits_of, md5s_of, side_records
from rmotif.readers.interpro.rows import Rows, rows_of
from rmotif.readers.slabs import parse_slabs
from rmotif.readers.source import Source


def read(source: Source) -> Iterator[pa.Table]:
    def records(rows: Rows) -> pa.Table:
        for row in (rows.widths < 11).nonzero()[0][:1]:
            problem = f"InterProScan writes 11 to 15 columns and this row has {rows.widths[row]}."
            raise source.error(f"{problem} Is the file cut short?", int(rows.lines[row]))
        md5s, lengths = md5s_of(rows.given(1)), whole_numbers(rows.texts(2)).cast(pa.int64())
        hits = hits_of(rows.given(11), rows.texts(6), rows.texts(7))
        return side_records(hits, rows.lines, protein_id=rows.texts(0), md5=md5s, length=lengths)

    return parse_slabs(source, records, rows_of(source, "[0-9a-fA-F]{32}"))
