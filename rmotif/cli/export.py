"""`rmotif export`"""

from pathlib import Path
from typing import Annotated

import typer

from rmotif.cli.options import Batches, Db, database


def command(
    what: Annotated[
        str | None,
        typer.Argument(
            help="calls, matrix, reactions, motifs, rules, transactions or model. Default: what the format holds."
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The file, or a folder for a file per batch. Default: standard output."),
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(
            help="tsv, csv, parquet, jsonl or xlsx; for calls also gff3, gtf, genbank, embl, pf, funannotate or gaf; "
            "for motifs prosite; for rules urml; for transactions arff. Default: by the extension of -o."
        ),
    ] = None,
    batch: Batches = None,
    min_confidence: Annotated[
        float | None,
        typer.Option(help="Leave out calls or rules below this. Default: 0.9 in formats that show no confidence."),
    ] = None,
    one_row_per_protein: Annotated[
        bool, typer.Option("--one-row-per-protein", help="Join a protein's EC numbers with ; in one row.")
    ] = False,
    template: Annotated[
        Path | None,
        typer.Option(help="The GFF3, GenBank or EMBL file to add to. Default: the one that the batch came from."),
    ] = None,
    clade: Annotated[str | None, typer.Option(help="Only this clade's transactions: a taxon's id or name.")] = None,
    taxon: Annotated[int | None, typer.Option(min=1, help="For gaf, NCBI's id of the organism.")] = None,
    db: Db = None,
) -> None:
    """Write calls, a matrix of genomes, reactions, motifs, rules or a portable model for another tool."""
    database(db).export(
        what,
        output,
        format=format,
        batch=batch,
        min_confidence=min_confidence,
        one_row_per_protein=one_row_per_protein,
        template=template,
        clade=clade,
        taxon=taxon,
    )
