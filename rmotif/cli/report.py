"""`rmotif report`"""

from pathlib import Path
from typing import Annotated

import typer

from rmotif.cli.console import say
from rmotif.cli.options import Db, database


def command(
    batch: Annotated[str | None, typer.Option(help="The batch, if there are several.")] = None,
    output: Annotated[Path, typer.Option("--output", "-o", help="The file to write, or - for standard output.")] = Path(
        "report.html"
    ),
    db: Db = None,
) -> None:
    """Write a batch's calls, evidence and scores as one HTML file that works offline."""
    database(db).report(batch, output)
    if str(output) != "-":
        say(f"Wrote {output}.")
