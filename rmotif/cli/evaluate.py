"""`rmotif evaluate`"""

from enum import StrEnum
from typing import Annotated

import typer

from rmotif.cli.console import say
from rmotif.cli.options import Batches, Blanks, Db, Output, Threads, database

_FORMATS: dict[str, tuple[str, ...]] = {"table": (), "tsv": (".tsv", ".tab"), "json": (".json",)}


class Breakdown(StrEnum):
    level = "level"
    enzyme_class = "class"
    ec = "ec"
    clade = "clade"
    evidence = "evidence"
    confidence = "confidence"


def command(
    batch: Batches = None,
    leave_out: Annotated[
        str | None,
        typer.Option(
            metavar="CLADE",
            help="Train without this taxon (id or name) and score on its reference proteins, or on --batch. "
            "Your model stays as it is.",
        ),
    ] = None,
    by: Annotated[
        list[Breakdown] | None, typer.Option(case_sensitive=False, help="Give only this breakdown, in full.")
    ] = None,
    format: Annotated[str | None, typer.Option(help="table, tsv or json. Default: by the extension of -o.")] = None,
    blanks: Blanks = None,
    output: Output = None,
    threads: Threads = None,
    db: Db = None,
) -> None:
    """Score a batch's calls against its own EC numbers."""
    from rmotif.cli import scores
    from rmotif.writers.destination import as_destination, choose_format, open_output, refuse_to_replace

    source, destination = database(db), as_destination(output)
    format = choose_format(destination, format, _FORMATS)
    refuse_to_replace(destination, database=source.path)
    with open_output(destination) as file:
        result = source.evaluate(batch, leave_out=leave_out, blanks=blanks, threads=threads)
        evaluations = result if isinstance(result, list) else [result]
        scores.write(file, format, evaluations, [breakdown.value for breakdown in by or ()])
    if format != "table" or destination:
        for it in evaluations:
            for note in (it.rule, *it.notes):
                say(f"{it.batch}: {note}" if len(evaluations) > 1 else note)
