"""Keeps what the rules were counted on, for the view of their counterexamples."""

import pyarrow as pa

from rmotif.rules.settings import RuleSettings
from rmotif.store.connection import Connection
from rmotif.store.statements import statement


def store_transactions(connection: Connection, batch_key: int, transactions: pa.Table, settings: RuleSettings) -> None:
    """Replace `rule_transactions` with the table that was mined, which must also have an `ordinal` column."""
    connection.execute("DELETE FROM rule_transactions")
    connection.register("mined_transactions", transactions)
    connection.execute(
        statement("rules/store_transactions"),
        {"batch_key": batch_key, "single_ec_enzymes_only": settings.single_ec_enzymes_only},
    )
    connection.unregister("mined_transactions")
