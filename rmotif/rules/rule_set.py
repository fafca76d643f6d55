"""A model's rules, as the miner gives them and the matcher takes them."""

from dataclasses import dataclass

import pyarrow as pa

# The tables that make the rules complete without the reference batch.
RULE_TABLES = ("stored_rules", "rule_itemsets", "rule_clades")


@dataclass(frozen=True)
class RuleSet:
    """The rows of RULE_TABLES, with their columns in the database's order."""

    stored_rules: pa.Table
    rule_itemsets: pa.Table
    rule_clades: pa.Table
