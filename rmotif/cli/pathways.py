"""`rmotif pathways`"""

from __future__ import annotations

import sys
from itertools import groupby
from operator import itemgetter
from typing import Annotated

import typer

from rmotif.cli.console import paragraph, printable, say, show_table
from rmotif.cli.options import Batches, Db, Output, database


def command(
    batch: Batches = None,
    pathway: Annotated[
        list[str] | None, typer.Option(help="Only this pathway: its id, or words of its name. Can be repeated.")
    ] = None,
    steps: Annotated[
        bool, typer.Option("--steps", help="A row per step, with its proteins or the candidates for a gap.")
    ] = False,
    min_confidence: Annotated[
        float | None, typer.Option(help="Count only calls this sure. Default: all calls.")
    ] = None,
    output: Output = None,
    format: Annotated[
        str | None, typer.Option(help="tsv, csv, parquet, jsonl or xlsx. Default: by the extension of -o.")
    ] = None,
    db: Db = None,
) -> None:
    """Show how complete each pathway is in each batch."""
    to_read = output is None and format is None and sys.stdout.isatty()
    result = database(db).pathways(
        batch,
        None if to_read else output or "-",
        format=format,
        pathway=pathway,
        steps=steps,
        min_confidence=min_confidence,
    )
    if to_read:
        (show_steps if steps else show_pathways)(result.to_pylist(), in_full=bool(pathway))
    for note in result.notes:
        say(note)


def show_pathways(rows: list[dict], in_full: bool) -> None:
    for batch, group in groupby(rows, itemgetter("batch")):
        ranked = sorted(group, key=lambda row: (-row["completeness"], -row["steps"]))
        cells = [
            (row["pathway_id"], row["pathway"], f"{row['found']} of {row['steps']}", row["unknown"] or None)
            for row in ranked
            if in_full or row["found"]
        ]
        title = batch if in_full else f"{batch}: the {len(cells):,} of {len(ranked):,} pathways with a step found"
        show_table(("id", "pathway", "steps", "unknown"), cells, title)
        print()
    if any(row["unknown"] for row in rows):
        print(paragraph("Unknown steps are those that this model cannot call. For each step, add --steps."))


def show_steps(rows: list[dict], in_full: bool) -> None:
    for (batch, key, name), group in groupby(rows, itemgetter("batch", "pathway_id", "pathway")):
        steps = list(group)
        if in_full or any(row["proteins"] for row in steps):
            cells = [(row["step"], _spaced(row["found_ecs"] or row["ecs"]), row["state"], _genes(row)) for row in steps]
            title = f"{batch}: {name}" + (f" ({key})" if key != name else "")
            show_table(("step", "EC", "state", "proteins, or candidates"), cells, printable(title))
            print()


def _genes(row: dict) -> str:
    if row["proteins"]:
        parts = [f"{_spaced(row['proteins'])} ({row['confidence']:.2f})"]
        parts += [f"subunits {_spaced(row['subunits'])}"] if row["subunits"] else []
        parts += [f"NOT FOUND: subunit {_spaced(row['missing_subunits'])}"] if row["missing_subunits"] else []
    else:
        parts = ["the model cannot call it"] if row["state"] == "unknown" else []
        parts += [f"perhaps {_spaced(row['candidates'])}"] if row["candidates"] else []
    return "; ".join(parts)


def _spaced(joined: str | None) -> str:
    return (joined or "").replace(";", ", ")
