"""Apriori, level by level. The steps are the files in sql/rules/mining; this module only runs them in order."""

from dataclasses import asdict, dataclass, field

import pyarrow as pa

from rmotif.rules.rule_set import RULE_TABLES, RuleSet
from rmotif.rules.settings import PAPER_CLADES, RuleSettings
from rmotif.store.connection import Connection, scratch
from rmotif.store.statements import statement


def _empty(**columns: pa.DataType) -> pa.Table:
    return pa.schema(columns).empty_table()


@dataclass(frozen=True)
class Vocabulary:
    interpro_entries: pa.Table = field(default_factory=lambda: _empty(interpro_id=pa.string(), type=pa.string()))
    interpro_parents: pa.Table = field(default_factory=lambda: _empty(interpro_id=pa.string(), parent_id=pa.string()))
    taxa: pa.Table = field(default_factory=lambda: _empty(taxon_id=pa.int32(), name=pa.string(), rank=pa.string()))


def read_vocabulary(connection: Connection) -> Vocabulary:
    return Vocabulary(
        connection.sql("SELECT interpro_id, type FROM interpro_entries").to_arrow_table(),
        connection.sql("SELECT interpro_id, parent_id FROM interpro_parents").to_arrow_table(),
        connection.sql("SELECT taxon_id, name, rank FROM taxa").to_arrow_table(),
    )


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
        connection.execute(statement("rules/strength")).execute(statement("rules/written_order"))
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
        if 1 < size < settings.max_items:
            _run(connection, "next_proposals")
        _run(connection, "frequent", "keep_rules")


def _run(connection: Connection, *steps: str) -> None:
    for step in steps:
        connection.execute(statement(f"rules/mining/{step}"))


def _settings_row(settings: RuleSettings) -> pa.Table:
    row = pa.Table.from_pylist([asdict(settings) | {"paper_clades": list(PAPER_CLADES)}])
    # An empty list has no type to infer.
    types = pa.array([settings.ignored_types], pa.list_(pa.string()))
    return row.drop_columns("ignored_types").append_column("ignored_types", types)


def store_transactions(connection: Connection, batch_key: int, transactions: pa.Table, settings: RuleSettings) -> None:
    """Replace `rule_transactions` with the table that was mined, which must also have an `ordinal` column."""
    connection.execute("DELETE FROM rule_transactions")
    connection.register("mined_transactions", transactions)
    connection.execute(
        statement("rules/store_transactions"),
        {"batch_key": batch_key, "single_ec_enzymes_only": settings.single_ec_enzymes_only},
    )
    connection.unregister("mined_transactions")
