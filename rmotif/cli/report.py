"""`rmotif report`"""

from pathlib import Path
from typing import Annotated

import typer

from rmotif.cli.console import say
from rmotif.cli.options import Batches, Blanks, Db, database


def command(
    batch: Batches = None,
    output: Annotated[Path, typer.Option("--output", "-o", help="The file to write, or - for standard output.")] = Path(
        "report.html"
    ),
    blanks: Blanks = None,
    db: Db = None,
) -> None:
    """Write calls, pathways and scores, or a comparison of genomes, as one HTML file that works offline."""
    database(db).report(batch, output, blanks=blanks)
    if str(output) != "-":
        say(f"Wrote {output}.")
