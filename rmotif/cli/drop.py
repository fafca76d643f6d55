"""`rmotif drop`"""

from typing import Annotated

import typer

from rmotif.cli.console import say
from rmotif.cli.options import Db, database
from rmotif.resources import format_size


def command(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[BATCH]...", help="The batches to remove, by name or pattern.")
    ] = None,
    batch: Annotated[list[str] | None, typer.Option(help="A batch to remove, named as other commands do.")] = None,
    unfinished: Annotated[
        bool, typer.Option("--unfinished", help="Remove only what an interrupted run left, and keep finished work.")
    ] = False,
    compact: Annotated[
        bool, typer.Option(help="Rewrite the file so that it shrinks. Otherwise later batches reuse the space.")
    ] = True,
    db: Db = None,
) -> None:
    """Remove batches with their calls, and reclaim the space. The model stays."""
    dropped = database(db).drop(*(names or []), *(batch or []), unfinished=unfinished, compact=compact)
    say(
        f"Dropped {'the unfinished work of ' if unfinished else ''}{', '.join(dropped.batches)}. "
        f"The file went from {format_size(dropped.size_before)} to {format_size(dropped.size_after)}."
    )
