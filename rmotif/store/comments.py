"""Turns the comments in sql/ into the database's COMMENTs, so that each is written once.

The comment above a table or at the top of a view describes the relation; the one after a column describes the column.
"""

import re

from duckdb import DuckDBPyConnection

_TABLE = re.compile(r"((?:^--.*\n)+)CREATE TABLE (\w+) \(\n((?:.*\n)*?)\);", re.MULTILINE)
_TABLE_COLUMN = re.compile(r"^ +(\w+) .*?  -- (.+)$", re.MULTILINE)
_VIEW_HEADER = re.compile(r"(?:--.*\n)+")
_VIEW_COLUMN = re.compile(r"(\w+),?  -- (.+)$", re.MULTILINE)

# Columns that mean the same in every view need no comment there.
_SHARED_COLUMNS = {
    "batch": "Name of the batch.",
    "protein_id": "The protein's id, as given in the input.",
    "ordinal": "The protein's place in its batch, from 0.",
    "model_id": "Id of the model.",
    "motif_id": "Id of the motif.",
    "family_id": "Id of the family.",
    "rule_id": "Id of the rule.",
    "interpro_id": "Accession of the InterPro entry.",
    "ec": "EC number.",
    "ec_name": "Name of the EC number, where the vocabulary is loaded.",
}


def on_tables(connection: DuckDBPyConnection, migration: str) -> None:
    for header, table, body in _TABLE.findall(migration):
        _comment(connection, "TABLE", table, header, dict(_TABLE_COLUMN.findall(body)))


def on_view(connection: DuckDBPyConnection, view: str, text: str) -> None:
    header = _VIEW_HEADER.match(text)
    described = _SHARED_COLUMNS | dict(_VIEW_COLUMN.findall(text))
    columns = {name: described[name] for name in connection.view(view).columns if name in described}
    _comment(connection, "VIEW", view, header.group() if header else "", columns)


def _comment(connection: DuckDBPyConnection, kind: str, relation: str, header: str, columns: dict[str, str]) -> None:
    summary = " ".join(line.removeprefix("--").strip() for line in header.splitlines())
    targets = {f"{kind} {relation}": summary} | {f'COLUMN {relation}."{name}"': text for name, text in columns.items()}
    connection.execute(";".join(f"COMMENT ON {target} IS {_literal(text)}" for target, text in targets.items()))


def _literal(text: str) -> str:
    # COMMENT takes no parameters.
    return "'" + text.replace("'", "''") + "'"
