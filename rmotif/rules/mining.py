"""Apriori, level by level. The steps are the files in sql/rules/mining; this module only runs them in order."""

from dataclasses import asdict

import pyarrow as pa

from rmotif.rules.settings import PAPER_CLADES, RuleSettings
from rmotif.rules.tables import RULE_TABLES, RuleSet
from rmotif.rules.vocabulary import Vocabulary
from rmotif.store.connection import Connection, scratch
from rmotif.store.statements import statement


def mine(
    transactions: pa.Table, settings: RuleSettings, vocabulary: Vocabulary | None = None, threads: int = 1
) -> RuleSet:
    """The rules that hold in `transactions` (TRANSACTIONS), in an order that depends on their content alone."""
    with scratch() as connection:
        connection.execute("SET threads = ?", [threads])
        connection.register("transactions", transactions)
        connection.register("settings", _settings_row(settings))
        for name, table in vars(vocabulary or Vocabulary()).items():
            connection.register(name, table)
        _run(connection, "clades", "entry_ancestors", "found_rules")

        # Having no InterPro entry mostly means that nobody looked, so such proteins count for motif rules only.
        _run(connection, "interpro_population")
        _apriori(connection, settings)
        if settings.motif_items:
            _run(connection, "motif_population")
            _apriori(connection, settings)

        _run(connection, "numbered_rules")
        return RuleSet(**{name: connection.view(name).to_arrow_table() for name in RULE_TABLES})


def _apriori(connection: Connection, settings: RuleSettings) -> None:
    _run(connection, "baskets", "nominations", "first_candidates")
    for size in range(1, settings.max_items + 1):
        if size > 1:
            _run(connection, "next_candidates")
        _run(connection, "frequent", "keep_rules")


def _run(connection: Connection, *steps: str) -> None:
    for step in steps:
        connection.execute(statement(f"rules/mining/{step}"))


def _settings_row(settings: RuleSettings) -> pa.Table:
    row = pa.Table.from_pylist([asdict(settings) | {"paper_clades": list(PAPER_CLADES)}])
    # An empty list has no type to infer.
    types = pa.array([settings.ignored_types], pa.list_(pa.string()))
    return row.drop_columns("ignored_types").append_column("ignored_types", types)
