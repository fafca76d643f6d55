"""`rmotif explain`"""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from rmotif.cli.console import printable, say, show_table
from rmotif.cli.options import Db, database

if TYPE_CHECKING:
    from rmotif.reports.explanation import Call, Explanation, MotifMatch

_LINE = 60
_FAMILIES_SHOWN = 8


def command(
    protein_id: Annotated[str, typer.Argument(help="The protein's id, or its UniProt accession.")],
    batch: Annotated[str | None, typer.Option(help="Its batch. Default: the latest annotated one that has it.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    db: Db = None,
) -> None:
    """Show why a protein got its calls, or why it got none."""
    explanation = database(db).explain(protein_id, batch)
    if as_json:
        print(json.dumps(asdict(explanation), indent=2))
    else:
        _show(explanation)
    for note in explanation.notes:
        say(note)


def _show(it: Explanation) -> None:
    print(printable(f"{it.protein_id} in batch {it.batch}: {len(it.sequence):,} residues"))
    if it.why_not:
        print(f"\n{'Skipped' if it.status == 'skipped' else 'No call'}. {printable(it.why_not)}")
    _section(
        "Calls",
        ("EC", "name", "confidence", "region", "status"),
        [(*_cells(call), f"{call.status} {call.lost_site or ''}") for call in it.calls],
    )
    _section("Competing EC numbers", ("EC", "name", "confidence", "region"), [_cells(call) for call in it.competitors])
    # In a fusion, the relatives of the stronger domain can fill the list.
    behind_calls = {key for call in it.calls for key in (call.family_id, call.nearest_id)}
    _section(
        "Nearest reference proteins, one per family",
        ("protein", "EC", "identity", "coverage", "region", "bits", "family"),
        [
            (
                f.nearest_id,
                "; ".join(f.ecs) or "non-enzyme",
                f"{f.identity}%",
                f"{f.coverage}%",
                f"{f.start}-{f.stop}",
                f.bits,
                f.family_id,
            )
            for rank, f in enumerate(it.families)
            if rank < _FAMILIES_SHOWN or behind_calls & {f.family_id, f.nearest_id}
        ],
    )
    _section(
        "Rules that fired",
        ("rule", "EC", "proteins", "clade", "items"),
        [
            (
                rule.rule_id,
                rule.ec,
                f"{rule.n} of {rule.n_items}",
                rule.clade,
                " + ".join(map(_item, rule.items, rule.item_names)),
            )
            for rule in it.rules
        ],
    )
    if not it.rules:
        print("\nNo rule fired." if it.interpro else "\nNo rules were tried: the protein has no InterPro hits.")
    _section(
        "Motifs",
        ("motif", "region", "bits", "site", "pattern"),
        [
            (
                m.motif_id,
                f"{m.start}-{m.stop}",
                m.bits,
                m.site and f"{it.sequence[m.site - 1]}{m.site} {m.site_group}",
                m.pattern,
            )
            for m in it.motifs
        ],
    )
    if it.motifs:
        print("\nOn the sequence (- conserved motif, = reactive motif, * active site, ^ binding site)")
        print("\n".join(drawing(it.sequence, it.motifs)))


def _item(item: str, name: str) -> str:
    return item if name == item else f"{item} ({name})"


def _cells(call: Call) -> tuple[object, ...]:
    return call.ec, call.ec_name, f"{call.confidence:.3f}", f"{call.start}-{call.stop}"


def _section(title: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    if rows:
        print()
        show_table(header, rows, title)


def drawing(sequence: str, motifs: Sequence[MotifMatch]) -> Iterator[str]:
    """The lines of the sequence that have a motif, each with its marks below it."""
    marks = [" "] * len(sequence)
    for motif in sorted(motifs, key=lambda motif: motif.kind == "reactive"):
        marks[motif.start - 1 : motif.stop] = ("=" if motif.site else "-") * (motif.stop - motif.start + 1)
    for motif in motifs:
        if motif.site:
            marks[motif.site - 1] = "*" if str(motif.site_group).startswith("active") else "^"
    for start in range(0, len(sequence), _LINE):
        if below := "".join(marks[start : start + _LINE]).rstrip():
            yield f"{start + 1:>6} {sequence[start : start + _LINE]}"
            yield f"{'':>6} {below}"
