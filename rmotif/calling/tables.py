"""The Arrow tables that go into and come out of the annotator."""

from typing import NamedTuple

import pyarrow as pa

# All that a call may depend on: no id, name, EC number or site gets this far.
QUERIES = pa.schema(
    [
        ("sequence", pa.string()),
        ("interpro", pa.list_(pa.string())),  # Null or empty where there are no hits.
        ("lineage", pa.list_(pa.int32())),  # As in taxa.lineage; null or empty where unknown.
    ]
)

# As in stored_calls and stored_candidates, with `row` as the query's place in its table.
CALLS = pa.schema(
    [
        ("row", pa.int32()),
        ("ec", pa.string()),
        ("confidence", pa.float64()),
        ("status", pa.string()),
        ("start", pa.int32()),
        ("stop", pa.int32()),
        ("evidence", pa.string()),
        ("family_id", pa.int32()),
        ("nearest_id", pa.string()),
        ("identity", pa.float64()),
        ("coverage", pa.float64()),
        ("motif_keys", pa.list_(pa.int32())),
        ("motif_starts", pa.list_(pa.int32())),
        ("motif_scores", pa.list_(pa.int16())),
        ("rule_keys", pa.list_(pa.int32())),
        ("lost_ec", pa.string()),
        ("lost_site", pa.string()),
        ("reason", pa.string()),
    ]
)
CANDIDATES = pa.schema([CALLS.field(name) for name in ("row", "ec", "confidence", "start", "stop")])
ORDER = [("row", "ascending"), ("confidence", "descending"), ("ec", "ascending")]


class Annotated(NamedTuple):
    """Both tables are in ORDER. `calls` has at least one row per query."""

    calls: pa.Table
    candidates: pa.Table
