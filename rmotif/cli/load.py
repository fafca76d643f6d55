from typing import Annotated

import typer

from rmotif.cli.options import Db, database, one_batch


def command(
    files: Annotated[
        list[str] | None, typer.Argument(metavar="FILE...", help="Plain or compressed; - is standard input.")
    ] = None,
    batch: Annotated[list[str] | None, typer.Option(help="The batch to add to. Vocabularies need none.")] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Replace the batch instead of adding to it.")] = False,
    taxon: Annotated[str | None, typer.Option(help="NCBI id or name, for proteins that have no taxon.")] = None,
    restore: Annotated[
        str | None, typer.Option(metavar="BATCH", help="Load no file, but put back a batch such as reference-previous.")
    ] = None,
    db: Db = None,
) -> None:
    """Load proteins, InterPro hits, genes or vocabularies. Each file is recognised by its content."""
    if restore is None:
        database(db).load(*files or [], batch=one_batch(batch), replace=replace, taxon=taxon)
    elif files or batch or replace or taxon:
        raise typer.BadParameter("it goes alone. Restore first, and then load.", param_hint="--restore")
    else:
        database(db).restore(restore)
