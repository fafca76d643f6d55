"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from rmotif.cli.console import TerminalProgress
from rmotif.database import Database

Db = Annotated[
    Path | None,
    typer.Option("--db", help="The database. Default: $RMOTIF_DB, else db/rmotif.duckdb.", show_default=False),
]
Batches = Annotated[
    list[str] | None,
    typer.Option("--batch", help="A batch, or a pattern such as '*'. Can be repeated.", show_default=False),
]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="The file to write. Default: standard output.")]
Blanks = Annotated[
    Literal["non-enzyme", "unknown"] | None,
    typer.Option(
        case_sensitive=False,
        help="What a protein with no EC number is. Default: a non-enzyme if it is a reviewed entry, else unknown.",
    ),
]
Threads = Annotated[
    int | None,
    typer.Option(min=1, help="Threads to use. Default: the cores that this process is granted.", show_default=False),
]


def database(path: Path | None) -> Database:
    return Database(path, progress=TerminalProgress())


def one_batch(names: list[str] | None) -> str | None:
    """For a command that takes a single batch, where a repeated option would silently mean its last value."""
    if len(set(names or ())) > 1:
        raise typer.BadParameter("give it once: this command takes one batch.", param_hint="--batch")
    return names[0] if names else None
