"""What the readers of InterPro hits share."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.readers.columns import Items, mask, refuse, whole_numbers, without
from rmotif.readers.records import Columns, records_table, side_table
from rmotif.schemas import RECORDS

ON_NUCLEOTIDES = "InterProScan was run on nucleotides, so its hits fit no protein. Run it on the proteins."


def hits_of(entries: pa.Array, starts: pa.Array, stops: pa.Array, rows: np.ndarray | None = None) -> Items:
    """From columns of text, in which a match that belongs to no InterPro entry is null."""

    def checked(places: pa.Array) -> pa.Array:
        ids = pc.ascii_upper(entries.take(places))
        is_entry = pc.match_substring_regex(ids, r"^IPR\d{6}$")
        refuse(pc.invert(is_entry), "{} is not an InterPro accession such as IPR000001", entries.take(places))
        first, last = (whole_numbers(texts.take(places).fill_null("")) for texts in (starts, stops))
        refuse(pc.greater(first, last), "the hit of {} ends before it starts", ids)
        columns = [ids, pc.max_element_wise(first, pa.scalar(1, pa.int32())), last]
        return pa.StructArray.from_arrays(columns, type=RECORDS.field("hits").type.value_type)

    places = np.flatnonzero(mask(entries.is_valid()))
    return Items(pa.array(places), places if rows is None else rows[places]).apply(checked)


def md5s_of(texts: pa.Array) -> pa.Array:
    texts = pc.ascii_lower(texts)
    refuse(pc.invert(pc.match_substring_regex(texts, "^[0-9a-f]{32}$")), "{} is not an MD5", texts)
    return texts


def side_records(hits: Items, lines: np.ndarray, **columns: pa.Array) -> pa.Table:
    return side_table(line=pa.array(lines, pa.int64()), hits=hits.lists(len(lines)), **columns)


def for_each_name(names: Items, md5s: pa.Array, sequences: pa.Array, hits: Items, lines: np.ndarray) -> Columns:
    """XML and JSON give identical sequences one record. A protein without a name goes by its MD5."""
    refuse(md5s.is_null(), "'md5' is missing")
    nameless = np.setdiff1d(np.arange(len(lines)), names.rows)
    ids, rows = Items.merged(names, Items(md5s.take(nameless), nameless))
    sequences = without(sequences, b" \t\n")
    lengths = pc.binary_length(sequences).cast(pa.int64())
    records = records_table(
        protein_id=ids,
        sequence=sequences.take(rows),
        line=pa.array(lines[rows]),
        hits=hits.lists(len(lines)).take(rows),
    )
    records = records.append_column("md5", pc.ascii_lower(md5s).take(rows))
    return Columns(records.append_column("length", pc.if_else(pc.equal(lengths, 0), None, lengths).take(rows)))
