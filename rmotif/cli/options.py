"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from rmotif.cli.console import TerminalProgress
from rmotif.database import Database

Db = Annotated[
    Path | None,
    typer.Option("--db", help="The database. Default: $RMOTIF_DB, else db/rmotif.duckdb.", show_default=False),
]
Threads = Annotated[
    int | None,
    typer.Option(min=1, help="Threads to use. Default: the cores that this process is granted.", show_default=False),
]


def database(path: Path | None) -> Database:
    return Database(path, progress=TerminalProgress())
