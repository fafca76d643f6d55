"""Turns the comments in sql/ into the database's COMMENTs, so that each is written once.

The comment above a table or at the top of a view describes the relation; the one after a column describes the column.
"""

import re

from duckdb import DuckDBPyConnection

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
    "pathway_id": "Id of the pathway, such as ULS00016.",
    "pathway": "Name of the pathway.",
    "part_of": "The wider pathways that it is a route of, such as glycolysis.",
    "step": "Place of the step in its pathway.",
    "step_name": "What the step does.",
    "ec": "EC number.",
    "ec_name": "Name of the EC number, where the vocabulary is loaded.",
}


def on_tables(connection: DuckDBPyConnection, migration: str) -> None:
    tables: dict[str, tuple[str, dict[str, str]]] = {}
    for words, remarks in _lines(migration):
        if words[:2] == ["CREATE", "TABLE"]:
            columns = tables.setdefault(words[2], (_summary(remarks), {}))[1]
        elif tables and remarks and words[0] not in ("ALTER", "CREATE", "INSERT", "UPDATE"):
            columns[words[0]] = remarks[-1]
        elif words[:2] == ["ALTER", "TABLE"] and words[3:5] == ["ADD", "COLUMN"] and remarks:
            connection.execute(f'COMMENT ON COLUMN {words[2]}."{words[5]}" IS {_literal(remarks[-1])}')
    for table, (summary, columns) in tables.items():
        _comment(connection, "TABLE", table, summary, columns)


def on_views(connection: DuckDBPyConnection, selects: dict[str, str]) -> None:
    # From the catalog, as asking a view for its columns would bind it a second time.
    query = "SELECT table_name, list(column_name) FROM duckdb_columns WHERE database_name = current_catalog GROUP BY 1"
    columns = dict(connection.execute(query).fetchall())
    for view, text in selects.items():
        (_, header), *lines = _lines(text)
        described = _SHARED_COLUMNS | {words[-1]: remarks[-1] for words, remarks in lines if words and remarks}
        own = {name: described[name] for name in columns[view] if name in described}
        _comment(connection, "VIEW", view, _summary(header), own)


def _lines(text: str) -> list[tuple[list[str], list[str]]]:
    """Each line's words, and the comments above and after it."""
    lines: list[tuple[list[str], list[str]]] = []
    above: list[str] = []
    for line in text.splitlines():
        code, _, remark = f" {line}".partition(" -- ")
        above += [remark.strip()] if remark else []
        if words := re.findall(r"\w+", code):
            lines.append((words, above))
            above = []
    return lines


def _summary(remarks: list[str]) -> str:
    """From the statement of the grain on: what stands before it is about the file."""
    text = " ".join(remarks)
    return text[max(text.find("One row"), 0) :]


def _comment(connection: DuckDBPyConnection, kind: str, relation: str, summary: str, columns: dict[str, str]) -> None:
    targets = {f"{kind} {relation}": summary} | {f'COLUMN {relation}."{name}"': text for name, text in columns.items()}
    connection.execute(";".join(f"COMMENT ON {target} IS {_literal(text)}" for target, text in targets.items()))


def _literal(text: str) -> str:
    # COMMENT takes no parameters.
    return "'" + text.replace("'", "''") + "'"
