"""`rmotif info`"""

from __future__ import annotations

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from rmotif.cli.console import paragraph, show_table
from rmotif.cli.options import Db, database
from rmotif.resources import format_size

if TYPE_CHECKING:
    from rmotif.store.inventory import Inventory, ModelEntry

_ADVICE = {
    "unfinished": "An unfinished batch is hidden from queries. Repeat its command to go on, or `rmotif drop` it.",
    "interrupted": "To go on with an interrupted batch, repeat `rmotif annotate --batch NAME`.",
    "outdated": "An outdated batch has an earlier model's calls. `rmotif annotate --batch NAME` renews them.",
}


def command(
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")] = False,
    db: Db = None,
) -> None:
    """Show the batches, the model and the releases of their sources."""
    inventory = database(db).info()
    if as_json:
        print(json.dumps(asdict(inventory), default=str, indent=2))
        return
    print(f"Database: {inventory.path} ({format_size(inventory.size)}, format version {inventory.format_version})")
    print(paragraph(_describe(inventory.model)) if inventory.model else "Model: none yet. Run `rmotif train FILE...`.")
    if inventory.model and inventory.model.caveat:
        print(paragraph(inventory.model.caveat, "  "))
    if inventory.batches:
        _show_batches(inventory)
    if inventory.sources:
        rows = [
            (s.batch or "(vocabulary)", s.format, s.release, _count(s.records), s.location) for s in inventory.sources
        ]
        print()
        show_table(("batch", "format", "release", "records", "location"), rows, "Sources")


def _describe(model: ModelEntry) -> str:
    releases = f" of release {model.releases}" if model.releases else ""
    return (
        f"Model: {model.model_id}, trained {model.trained_at:%Y-%m-%d %H:%M} by rmotif {model.rmotif_version} "
        f"on {model.proteins:,} proteins{releases}\n"
        f"  {model.ecs:,} EC numbers, {model.families:,} families, {model.motifs:,} motifs, {model.rules:,} rules\n"
        f"  A call needs a confidence of {model.threshold:g}"
    )


def _show_batches(inventory: Inventory) -> None:
    rows = [
        (
            b.batch,
            b.state,
            _count(b.proteins),
            _count(b.with_ec),
            _count(b.called),
            b.taxon_id,
            f"{b.loaded_at:%Y-%m-%d}",
        )
        for b in inventory.batches
    ]
    print()
    show_table(("batch", "state", "proteins", "given an EC", "called", "taxon", "loaded"), rows, "Batches")
    for state, advice in _ADVICE.items():
        if any(batch.state == state for batch in inventory.batches):
            print(advice)


def _count(number: int | None) -> str:
    return "" if number is None else f"{number:,}"
