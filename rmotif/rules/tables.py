"""The Arrow tables that go into and come out of the miner and the matcher."""

from dataclasses import dataclass

import pyarrow as pa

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
        ("n", pa.int32()),  # This and the next three describe the best rule.
        ("confidence", pa.float64()),
        ("size", pa.int32()),
        ("clade", pa.int32()),
    ]
)

# The tables that make the rules complete without the reference batch.
RULE_TABLES = ("stored_rules", "rule_itemsets", "rule_clades")


@dataclass(frozen=True)
class RuleSet:
    """The rows of RULE_TABLES, with their columns in the database's order."""

    stored_rules: pa.Table
    rule_itemsets: pa.Table
    rule_clades: pa.Table
