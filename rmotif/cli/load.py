from typing import Annotated

import typer

from rmotif.cli.options import Db, database


def command(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Plain or compressed; - is standard input.")],
    batch: Annotated[str | None, typer.Option(help="The batch to add to. Vocabularies need none.")] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Replace the batch instead of adding to it.")] = False,
    taxon: Annotated[str | None, typer.Option(help="NCBI id or name, for proteins that have no taxon.")] = None,
    db: Db = None,
) -> None:
    """Load proteins, InterPro hits, genes or vocabularies. Each file is recognised by its content."""
    database(db).load(*files, batch=batch, replace=replace, taxon=taxon)
