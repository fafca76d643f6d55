"""Bringing an older database up to date: in its file, or for one connection that may only read it."""

import re
from pathlib import Path

from rmotif.store import migrations, views
from rmotif.store.engine import Connection, catalog, transaction

_PER_PROTEIN = re.compile(r"stored_(proteins|ecs|sites|interpro_hits|calls|candidates)")
_CHANGED = re.compile(r"^(?:ALTER TABLE|UPDATE|INSERT INTO|DELETE FROM) (\w+)", re.MULTILINE)


def is_needed(connection: Connection, path: Path) -> bool:
    return bool(migrations.pending(connection, path)) or not views.are_current(connection)


def upgrade(connection: Connection, path: Path) -> None:
    outdated = migrations.pending(connection, path)
    with transaction(connection):
        migrations.apply(connection, outdated)
        views.install(connection)
        _derive(connection, outdated)


def shadow(connection: Connection, outdated: dict[int, Path]) -> None:
    """Apply the migrations to temporary tables, which stand in front of the file's.

    Small tables are copied. A per-protein table, to which migrations only add columns, gets a view that adds them.
    """
    script = "\n".join(file.read_text(encoding="utf-8") for file in outdated.values())
    created = set(re.findall(r"^CREATE TABLE (\w+)", script, re.MULTILINE))
    changed, file = set(_CHANGED.findall(script)) - created, f"{catalog(connection)}.main"
    large = {table for table in changed if _PER_PROTEIN.fullmatch(table)}
    for table in changed:
        connection.execute(f"CREATE TEMPORARY TABLE {table} AS FROM {file}.{table} {'LIMIT 0' * (table in large)}")
    if script:
        connection.execute(re.sub(r"^CREATE (TABLE|SEQUENCE)", r"CREATE TEMPORARY \1", script, flags=re.MULTILINE))
    for table in large:
        had = len(connection.sql(f"FROM {file}.{table}").columns)
        columns = connection.execute(f"DESCRIBE {table}").fetchall()[had:]
        added = ", ".join(f'({default or "NULL"})::{kind} AS "{name}"' for name, kind, _, _, default, _ in columns)
        connection.execute(
            f"DROP TABLE temp.{table}; CREATE TEMPORARY VIEW {table} AS SELECT *, {added} FROM {file}.{table}"
        )
    views.shadow(connection)
    _derive(connection, outdated)


def _derive(connection: Connection, applied: dict[int, Path]) -> None:
    """Fill the new tables whose rows follow from others."""
    from rmotif.store import names

    if any(file.stem.endswith("member_names") for file in applied.values()) and 1 not in applied:
        names.refresh(connection)
