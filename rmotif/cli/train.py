"""`rmotif train`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rmotif.cli.console import say
from rmotif.cli.options import Db, Threads, database

if TYPE_CHECKING:
    from rmotif.training.transaction import TrainingSummary


def command(
    files: Annotated[
        list[Path] | None,
        typer.Argument(help="Proteins with their EC numbers, and vocabularies. Default: the batch `reference`."),
    ] = None,
    preset: Annotated[
        str, typer.Option(help="How rules are mined: default, or paper for the 2006 paper's choices.")
    ] = "default",
    include_fragments: Annotated[bool, typer.Option("--include-fragments", help="Learn from fragments too.")] = False,
    include_unreviewed: Annotated[
        bool, typer.Option("--include-unreviewed", help="Learn from unreviewed (TrEMBL) entries too.")
    ] = False,
    non_enzymes: Annotated[
        bool, typer.Option("--non-enzymes", help="The reference's FASTA files without EC numbers hold non-enzymes.")
    ] = False,
    threads: Threads = None,
    memory: Annotated[str | None, typer.Option(help="Memory to use, such as 4GB. Default: as granted.")] = None,
    db: Db = None,
) -> None:
    """Load the files as the batch `reference`, then learn motifs, rules and a classifier from it."""
    summary = database(db).train(
        *files or [],
        preset=preset,
        include_fragments=include_fragments,
        include_unreviewed=include_unreviewed,
        non_enzymes=non_enzymes,
        threads=threads,
        memory=memory,
    )
    say(describe(summary))


def describe(summary: TrainingSummary) -> str:
    return (
        f"Trained model {summary.model_id} on {summary.proteins:,} proteins ({summary.enzymes:,} enzymes, "
        f"{summary.ecs:,} EC numbers) in {summary.seconds:.0f} s:\n"
        f"{summary.families:,} enzyme and {summary.decoy_families:,} decoy families, "
        f"{summary.motifs:,} motifs ({summary.reactive_motifs:,} reactive), {summary.rules:,} rules."
    )
