"""Which rules fire on which proteins."""

from functools import cached_property

import numpy as np
import pyarrow as pa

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
        self._parameters = {"clades": [1, *rule_set.rule_clades["clade"].to_pylist()]}

    def match(self, transactions: pa.Table, threads: int = 1) -> pa.Table:
        """MATCHES for a table with the `items` and `lineage` of TRANSACTIONS."""
        rows = pa.array(np.arange(len(transactions), dtype=np.int32))
        queries = transactions.select(["items", "lineage"]).append_column("row", rows)
        parts = [MATCHES.empty_table()]
        with self._connect(threads) as connection:
            for start in range(0, len(queries), _PROTEINS_AT_ONCE):
                connection.register("queries", queries.slice(start, _PROTEINS_AT_ONCE))
                matches = connection.sql(statement("rules/matches"), params=self._parameters).to_arrow_table()
                parts.append(matches.cast(MATCHES))
        return pa.concat_tables(parts)

    @cached_property
    def strongest(self) -> pa.Table:
        """The `strength` of the strongest InterPro rule of each `ec`."""
        with self._connect(1) as connection:
            return connection.sql(statement("rules/strongest")).to_arrow_table()

    def _connect(self, threads: int) -> Connection:
        connection = scratch().execute("SET threads = ?", [threads]).execute(statement("rules/strength"))
        connection.register("stored_rules", self._rule_set.stored_rules)
        return connection.register("rule_itemsets", self._rule_set.rule_itemsets)
