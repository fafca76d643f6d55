"""The Arrow tables that pass between the layers."""

from typing import NamedTuple

import pyarrow as pa

# Proteins as every reader yields them.
_POSITIONS = [("start", pa.int32()), ("stop", pa.int32())]
NAMES = ("gene", "entry_name", "organism")
RECORDS = pa.schema(
    [
        ("protein_id", pa.string()),
        ("sequence", pa.string()),
        ("description", pa.string()),
        ("taxon_id", pa.int32()),
        ("reviewed", pa.bool_()),
        ("fragment", pa.bool_()),
        ("note", pa.string()),
        ("contig", pa.string()),
        ("gene_start", pa.int64()),
        ("gene_stop", pa.int64()),
        ("strand", pa.int8()),
        *((name, pa.string()) for name in NAMES),
        ("ecs", pa.list_(pa.string())),
        ("sites", pa.list_(pa.struct([("kind", pa.string()), *_POSITIONS, ("description", pa.string())]))),
        ("hits", pa.list_(pa.struct([("interpro_id", pa.string()), *_POSITIONS]))),
        ("line", pa.int64()),
        ("source_key", pa.int32()),
    ]
)

# What a file without sequences says of proteins. A protein may have many rows.
SIDE_RECORDS = pa.schema(
    [
        *map(RECORDS.field, ("protein_id", "line", "hits", "ecs", "description", *NAMES)),
        ("md5", pa.string()),  # In lower case.
        ("length", pa.int64()),
    ]
)

# As the table `taxa`.
TAXA = pa.schema(
    [
        ("taxon_id", pa.int32()),
        ("name", pa.string()),
        ("rank", pa.string()),
        ("lineage", pa.list_(pa.int32())),
        ("lineage_names", pa.list_(pa.string())),
    ]
)

# One row per protein. An item is an InterPro accession (IPR...), a motif id (M...) or a site group id (S...).
TRANSACTIONS = pa.schema(
    [
        ("items", pa.list_(pa.string())),
        ("ecs", pa.list_(pa.string())),  # Empty for a non-enzyme; unused in matching.
        ("lineage", pa.list_(pa.int32())),  # As in taxa.lineage; null or empty where unknown.
    ]
)

# One row per protein and EC number for which a rule fired, ordered by row and EC number.
MATCHES = pa.schema(
    [
        ("row", pa.int32()),
        ("ec", pa.string()),
        ("rule_keys", pa.list_(pa.int32())),  # The best few rules, best first.
        ("rules", pa.int32()),  # How many fired.
        ("n", pa.int32()),  # This and the next four describe the best rule.
        ("confidence", pa.float64()),
        ("strength", pa.float64()),
        ("size", pa.int32()),
        ("clade", pa.int32()),
    ]
)

# All that a call may depend on: no id, name, EC number or site gets this far.
QUERIES = pa.schema(
    [
        ("sequence", pa.string()),
        ("interpro", pa.list_(pa.string())),  # Null or empty where there are no hits.
        ("lineage", pa.list_(pa.int32())),  # As in taxa.lineage; null or empty where unknown.
        ("fragment", pa.bool_()),  # Whether it is known to be only a part of its gene's protein; null is no.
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

# Calls as users get them.
ANNOTATIONS = pa.schema(
    [
        ("protein_id", pa.string()),
        ("ec", pa.string()),
        ("confidence", pa.float64()),
        ("status", pa.string()),
        ("ec_name", pa.string()),
        ("start", pa.int32()),
        ("stop", pa.int32()),
        ("evidence", pa.string()),
        ("nearest_id", pa.string()),
        ("identity", pa.float64()),
        ("coverage", pa.float64()),
        ("motif_ids", pa.string()),
        ("rule_ids", pa.string()),
        ("lost_ec", pa.string()),
        ("lost_site", pa.string()),
        ("note", pa.string()),
        ("product", pa.string()),
        ("gene", pa.string()),
        ("nearest_name", pa.string()),
        ("nearest_organism", pa.string()),
        ("batch", pa.string()),
    ]
)


class Annotated(NamedTuple):
    """Both tables are in ORDER. `calls` has at least one row per query."""

    calls: pa.Table
    candidates: pa.Table
