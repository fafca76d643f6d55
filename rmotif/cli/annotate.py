"""`rmotif annotate`"""

from __future__ import annotations

import sys
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rmotif.cli.console import say, show_table
from rmotif.cli.options import Db, Threads, database, one_batch
from rmotif.errors import RmotifError

if TYPE_CHECKING:
    from rmotif.running.request import Summary

_OUTPUT = "Output"
_SCALE = "Large inputs"


def command(
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILE]...",
            help="Proteins, with any InterProScan output, GFF3 or GTF; or a GFF3 with its genome. - is standard input.",
        ),
    ] = None,
    genomes: Annotated[
        bool, typer.Option("--genomes", help="Take the files, or all in these folders, for genomes: a batch for each.")
    ] = False,
    batch: Annotated[
        list[str] | None,
        typer.Option(help="Name of the batch; by default the first file's. With no file, a loaded batch."),
    ] = None,
    taxon: Annotated[str | None, typer.Option(help="NCBI id or name, for proteins with no known taxon.")] = None,
    fragments: Annotated[
        bool, typer.Option("--fragments", help="Take unmarked proteins for parts of genes, as from a metagenome.")
    ] = False,
    genetic_code: Annotated[
        int | None, typer.Option(help="NCBI translation table for a GFF3 that names none. Default: the one that fits.")
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Replace the batch even if it holds other input.")] = False,
    output: Annotated[
        str | None,
        typer.Option(
            "--output", "-o", help="File for the calls. Default: -, standard output.", rich_help_panel=_OUTPUT
        ),
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(
            help="tsv, csv, parquet, jsonl, xlsx, gff3, gtf, genbank, embl, pf or funannotate. "
            "Default: by extension, else tsv.",
            rich_help_panel=_OUTPUT,
        ),
    ] = None,
    min_confidence: Annotated[
        float | None, typer.Option(help="Write only calls this sure. All are stored.", rich_help_panel=_OUTPUT)
    ] = None,
    one_row_per_protein: Annotated[
        bool, typer.Option("--one-row-per-protein", help="Join a protein's EC numbers by ;.", rich_help_panel=_OUTPUT)
    ] = False,
    template: Annotated[
        Path | None,
        typer.Option(help="The GFF3 or GenBank file to add ECs to, if it is not an input.", rich_help_panel=_OUTPUT),
    ] = None,
    fast: Annotated[
        bool, typer.Option("--fast", help="Search less deeply, and miss some remote enzymes.", rich_help_panel=_SCALE)
    ] = False,
    no_store: Annotated[
        bool, typer.Option("--no-store", help="Only read the database, so jobs can share it.", rich_help_panel=_SCALE)
    ] = False,
    threads: Threads = None,
    memory: Annotated[
        str | None, typer.Option(help="Memory to use, such as 4GB. Default: as granted.", rich_help_panel=_SCALE)
    ] = None,
    cluster: Annotated[
        str | None, typer.Option(help="Address of a Dask scheduler, or local to start one.", rich_help_panel=_SCALE)
    ] = None,
    chunk_size: Annotated[
        int | None, typer.Option(min=1, help="Most proteins in a chunk, the unit of resuming.", rich_help_panel=_SCALE)
    ] = None,
    db: Db = None,
) -> None:
    """Give proteins their EC numbers. If it is interrupted, the same command goes on where it stopped."""
    summary = database(db).annotate(
        *files or (),
        genomes=genomes,
        batch=one_batch(batch),
        taxon=taxon,
        fast=fast,
        fragments=fragments,
        genetic_code=genetic_code,
        output=None if genomes and output is None and sys.stdout.isatty() and not no_store else output or "-",
        format=format,
        min_confidence=min_confidence,
        one_row_per_protein=one_row_per_protein,
        template=template,
        store=not no_store,
        replace=replace,
        threads=threads,
        memory=memory,
        cluster=cluster,
        chunk_size=chunk_size,
    )
    _show(summary)
    if summary.failed:
        raise RmotifError(
            f"{len(summary.failed):,} of {len(summary.genomes):,} genomes failed: "
            f"{', '.join(genome.batch for genome in summary.failed)}. Correct them and run the same command again."
        )


def _show(summary: Summary) -> None:
    counts = asdict(summary.statuses)
    rows = [(status, f"{count:,}", f"{count / summary.proteins:.1%}") for status, count in counts.items() if count]
    if rows:
        show_table(("status", "proteins", "share"), rows, file=sys.stderr)
    written = f"; written to {summary.output}" if summary.output else ""
    if summary.genomes:
        outcomes = ", ".join(f"{n:,} {outcome}" for outcome, n in Counter(g.outcome for g in summary.genomes).items())
        say(f"Genomes: {outcomes}. {summary.proteins:,} proteins in {summary.seconds:.1f} s{written}.")
        return
    resumed = f", {summary.resumed:,} of them before the interruption" if summary.resumed else ""
    stored = f"Stored as batch {summary.batch!r}" if summary.batch else "Nothing stored"
    say(f"Annotated {summary.proteins:,} proteins in {summary.seconds:.1f} s{resumed}. {stored}{written}.")
