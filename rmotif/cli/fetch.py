from typing import Annotated

import typer

from rmotif.cli.options import Db, database, one_batch


def command(
    query: Annotated[
        str | None, typer.Option(help="A UniProt query, such as proteome:UP000000625. Default: Swiss-Prot.")
    ] = None,
    batch: Annotated[
        list[str] | None, typer.Option(help="The batch to fill; needed with --query. Default: reference.")
    ] = None,
    vocabularies: Annotated[
        bool | None,
        typer.Option(
            "--vocabularies/--no-vocabularies",
            help="Fetch ENZYME, InterPro's lists and the GO mappings too. Default: only without --query.",
        ),
    ] = None,
    mirror: Annotated[
        str | None,
        typer.Option(metavar="URL", help="A server to use for every download. Default: $RMOTIF_MIRROR, if set."),
    ] = None,
    db: Db = None,
) -> None:
    """Download Swiss-Prot and the vocabularies, or any UniProt query. An interrupted download resumes."""
    database(db).fetch(query, batch=one_batch(batch), vocabularies=vocabularies, mirror=mirror)
