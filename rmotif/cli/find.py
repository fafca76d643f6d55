"""`rmotif find`"""

import sys
from typing import Annotated

import typer

from rmotif.cli.console import say
from rmotif.cli.options import Batches, Db, Output, database


def command(
    query: Annotated[
        list[str], typer.Argument(metavar="EC|WORDS", help="An EC number, a class such as 2.7.1, or words of a name.")
    ],
    batch: Batches = None,
    min_confidence: Annotated[float | None, typer.Option(help="Leave out proteins below this.")] = None,
    output: Output = None,
    format: Annotated[
        str | None, typer.Option(help="tsv, csv, parquet, jsonl, xlsx or fasta. Default: by the extension of -o.")
    ] = None,
    db: Db = None,
) -> None:
    """Rank the calls, runners-up and pseudoenzymes for an activity, in all batches or in some."""
    to_read = output is None and format is None and sys.stdout.isatty()
    result = database(db).find(
        " ".join(query), batch, None if to_read else output or "-", format=format, min_confidence=min_confidence
    )
    if to_read and len(result):
        _show(result.to_pylist())
    for note in result.notes:
        say(note)


def _show(rows: list[dict]) -> None:
    from rmotif.cli.results import show_first

    cells = [
        (
            f"{row['protein_id']} ({row['batch']})",
            row["ec"],
            row["status"],
            f"{row['confidence']:.2f}",
            ": ".join(filter(None, [row["lost_site"], row["product"] or row["ec_name"]])),
        )
        for row in rows
    ]
    show_first(("protein (batch)", "EC", "status", "conf.", "name"), cells)
