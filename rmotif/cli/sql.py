"""`rmotif sql`"""

import sys
from enum import StrEnum
from typing import Annotated

import typer

from rmotif.cli.options import Db, database


class Format(StrEnum):
    table = "table"
    tsv = "tsv"
    csv = "csv"
    json = "json"


def command(
    query: Annotated[str, typer.Argument(help="The query, in DuckDB's SQL, or - to read it from standard input.")],
    format: Annotated[Format, typer.Option(case_sensitive=False, help="How to print the rows.")] = Format.table,
    write: Annotated[bool, typer.Option("--write", help="Allow statements that change data or write files.")] = False,
    db: Db = None,
) -> None:
    """Query the database. SHOW TABLES lists its relations."""
    from rmotif.cli.results import print_rows

    with database(db).relation(sys.stdin.read() if query == "-" else query, write=write) as rows:
        print_rows(rows, format)
