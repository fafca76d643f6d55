"""Users' own SQL: telling a query from a statement that writes, and shortening DuckDB's errors."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

import duckdb
from duckdb import StatementType

from rmotif.errors import RmotifError
from rmotif.resources import granted_threads
from rmotif.store.connection import Connection, connect

# A PIVOT parses as several statements in one.
_QUERY_TYPES = (StatementType.SELECT, StatementType.MULTI)
_WRITING_WORDS = {"copy", "create", "insert", "update", "delete", "merge"}
_READING_PRAGMAS = {"table_info", "show", "show_tables", "show_tables_expanded", "database_size", "version"}
# Table functions that change settings, write files, or run SQL that is hidden in a string.
_ACTING_FUNCTION = re.compile(
    r"(enable|disable|truncate|create|destroy|(de)?register|add|remove|json_execute)_\w+|query"
)
_TOKEN = re.compile(rb'"[^"]*"|\w+|\S')


@contextmanager
def relation(path: Path, query: str, parameters: object, write: bool) -> Iterator[duckdb.DuckDBPyRelation]:
    with connect(path, write=write) as connection, short_errors():
        connection.execute(f"SET threads = {granted_threads()}")
        if not connection.extract_statements(query):
            raise RmotifError("The query is empty. Try: rmotif sql 'SELECT * FROM batches'")
        if not write:
            require_queries(connection, query)
        yield connection.sql(query, params=parameters)


def require_queries(connection: Connection, text: str) -> None:
    """Refuse all but queries. A read-only connection is not enough: it can still overwrite files with COPY."""
    for statement in connection.extract_statements(text):
        tokens = _tokens(statement.query)
        words = [word for _, word in tokens]
        if statement.type == StatementType.EXPLAIN:  # With ANALYZE, it runs what it explains.
            require_queries(connection, statement.query.encode()[tokens[_after_explain(words)][0] :].decode())
        elif action := _action(statement.type, words):
            raise RmotifError(f"Only queries are run by default, and {action} is not one. Pass --write to allow it.")


@contextmanager
def short_errors() -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        message = str(error).replace("\n\n", "\n").strip()
        if isinstance(error, duckdb.CatalogException) and "Table with name" in message:
            message += "\n`rmotif sql 'SHOW TABLES'` lists the relations."
        raise RmotifError(message) from error


def _action(kind: StatementType, words: list[str]) -> str | None:
    """What the statement does besides reading, if anything."""
    if kind == StatementType.PRAGMA and words[1] in _READING_PRAGMAS:
        return None
    if kind not in _QUERY_TYPES or words[0] in _WRITING_WORDS:
        return words[0].upper()
    for index, (word, following) in enumerate(pairwise(words)):
        if word == "(" and following in _WRITING_WORDS and words[index - 1] in ("as", "materialized"):
            return following.upper()  # The body of a CTE.
        if following == "(" and _ACTING_FUNCTION.fullmatch(word):
            return f"{word}()"
    return None


def _after_explain(words: list[str]) -> int:
    start = 2 if words[1] in ("analyze", "analyse") else 1
    has_options = words[start] == "(" and words[start + 1] in ("analyze", "analyse", "format")
    return words.index(")") + 1 if has_options else start


def _tokens(text: str) -> list[tuple[int, str]]:
    """The byte offset and lower-case text of each token, by DuckDB's own lexer. A string is just its opening quote."""
    encoded = text.encode()
    matches = (_TOKEN.match(encoded, offset) for offset, kind in duckdb.tokenize(text) if kind.name != "comment")
    return [(match.start(), match.group().decode(errors="replace").strip('"').lower()) for match in matches if match]
