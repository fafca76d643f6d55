"""Which rules fire on which proteins."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.kernels.arrays import spans
from rmotif.readers.columns import Items
from rmotif.rules.rule_set import RuleSet
from rmotif.schemas import MATCHES
from rmotif.store.connection import Connection, scratch
from rmotif.store.statements import statement

# Bounds the join's memory, whatever the number of proteins.
_PROTEINS_AT_ONCE = 100_000


class Matcher:
    """Holds no connection, so it is cheap to make and threads can share it."""

    def __init__(self, rule_set: RuleSet) -> None:
        self._rule_set = rule_set

    def match(self, transactions: pa.Table, threads: int = 1) -> pa.Table:
        """MATCHES for a table with the `items` and `lineage` of TRANSACTIONS."""
        parts = [MATCHES.empty_table()]
        with self._connect(threads) as connection:
            for start, stop in spans(len(transactions), _PROTEINS_AT_ONCE):
                items, lineages = (transactions[name][start:stop].combine_chunks() for name in ("items", "lineage"))
                rows = np.arange(start, stop, dtype=np.int32)
                connection.register(
                    "queries", pa.table({"row": rows, "items": items, "clades": self._clades(lineages)})
                )
                itemsets, rules = self._possible_itemsets(items.flatten()), self._rule_set.stored_rules
                connection.register("rule_itemsets", itemsets)
                connection.register(
                    "stored_rules", rules.filter(pc.is_in(rules["itemset_key"], itemsets["itemset_key"]))
                )
                parts.append(connection.sql(statement("rules/matches")).to_arrow_table().cast(MATCHES))
        return pa.concat_tables(parts)

    @cached_property
    def strongest(self) -> pa.Table:
        """The `strength` of the strongest InterPro rule of each `ec`."""
        with self._connect(1).register("stored_rules", self._rule_set.stored_rules) as connection:
            return connection.sql(statement("rules/strongest")).to_arrow_table()

    def _clades(self, lineages: pa.Array) -> pa.Array:
        """Only the mined clades of each lineage, so that most proteins have the same."""
        taxa = Items.of(lineages)
        mined = self._rule_set.rule_clades["clade"].combine_chunks()
        return taxa.where(pc.is_in(taxa.values, mined)).lists(len(lineages))

    def _possible_itemsets(self, held: pa.Array) -> pa.Table:
        """Those that have only these items. They are few, and the join's time would go into hashing the others."""
        itemsets = self._rule_set.rule_itemsets
        wanted = pc.is_in(itemsets["item"], pc.unique(held))
        while not pc.all(wanted, min_count=0).as_py():
            itemsets = itemsets.filter(wanted)
            wanted = pc.or_(itemsets["prefix_key"].is_null(), pc.is_in(itemsets["prefix_key"], itemsets["itemset_key"]))
        return itemsets

    @staticmethod
    def _connect(threads: int) -> Connection:
        connection = scratch().execute("SET threads = ?", [threads])
        return connection.execute(statement("rules/strength")).execute(statement("rules/written_order"))
