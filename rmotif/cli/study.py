"""rmotif study"""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated, Literal

import typer

from rmotif.cli.console import show_table
from rmotif.cli.options import Db, Threads, database, one_batch
from rmotif.studies.results import Study

group = typer.Typer(no_args_is_help=True, help="Rerun the two papers' experiments on this database's reference.")

Seed = Annotated[int, typer.Option(min=0, help="Decides which proteins are drawn and held out.")]
Format = Annotated[
    Literal["table", "markdown", "json"], typer.Option(help="json has every row, and unrounded figures.")
]


@group.command()
def motifs(
    folds: Annotated[int, typer.Option(min=2, max=20, help="Folds of the cross-validation.")] = 3,
    seed: Seed = 0,
    format: Format = "table",
    threads: Threads = None,
    db: Db = None,
) -> None:
    """Compare the ways of completing reactive motifs, as in Kangkachit and Waiyamai 2012."""
    _print(database(db).study("motifs", folds=folds, seed=seed, threads=threads), format)


@group.command()
def rules(
    batch: Annotated[
        list[str] | None, typer.Option(help="Test on this batch. Default: a held-out fifth of the reference.")
    ] = None,
    seed: Seed = 0,
    format: Format = "table",
    threads: Threads = None,
    db: Db = None,
) -> None:
    """Mine and test rules in five clades, as in Chiu et al. 2006."""
    _print(database(db).study("rules", batch=one_batch(batch), seed=seed, threads=threads), format)


def _print(study: Study, format: str) -> None:
    if format == "json":
        print(json.dumps(asdict(study), indent=1))
        return
    show = _show_markdown if format == "markdown" else show_table
    print(study.title, *study.notes, sep="\n\n" if format == "markdown" else "\n")
    for table in study.tables:
        print()
        rows = table.rows[: table.shown]
        show(table.header, rows, table.title)
        rest = f"The first {len(rows)} of {len(table.rows):,}; --format json has all." if rows != table.rows else ""
        if note := f"{table.note} {rest}".strip():
            print(f"\n{note}")


def _show_markdown(header: Sequence[str], rows: Sequence[Sequence[object]], title: str) -> None:
    print(f"### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(str(cell).replace("|", r"\|") for cell in row), "|")
