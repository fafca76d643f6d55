"""`rmotif explain`"""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from rmotif.cli.console import paragraph, printable, say, show_table
from rmotif.cli.options import Db, database

if TYPE_CHECKING:
    from rmotif.reports.explanation import Call, Explanation, MotifMatch
    from rmotif.reports.pairwise import Alignment

_LINE = 60
_FAMILIES_SHOWN = 6
_EVIDENCE = {
    "motifs": "a family's profile and motifs",
    "profile": "a family's profile, with none of its motifs",
    "rules": "InterPro rules alone",
    "both": "a family's profile and InterPro rules",
}


def command(
    protein_id: Annotated[str, typer.Argument(help="The protein's id, or its UniProt accession.")],
    batch: Annotated[
        list[str] | None, typer.Option(help="Its batch, or a pattern. Default: the latest annotated one that has it.")
    ] = None,
    patterns: Annotated[bool, typer.Option("--patterns", help="Also show the motifs and their patterns.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    db: Db = None,
) -> None:
    """Show why a protein got its calls, or why it got none."""
    explanation = database(db).explain(protein_id, batch)
    if as_json:
        print(json.dumps(asdict(explanation), indent=2))
    else:
        _show(explanation)
        if patterns:
            _show_motifs(explanation)
        elif explanation.motifs:
            print(f"\nMotifs found: {len(explanation.motifs)}. To see them, add --patterns.")
    for note in explanation.notes:
        say(note)


def _show(it: Explanation) -> None:
    print(printable(f"{it.protein_id} in batch {it.batch}: {len(it.sequence):,} residues"))
    if it.why_not:
        print("\n" + paragraph(f"{'Skipped' if it.status == 'skipped' else 'No call'}. {printable(it.why_not)}"))
    for call in it.calls:
        headline, details = map(printable, _verdict(call))
        print("", paragraph(headline), paragraph(details, "  "), sep="\n")
    # In a fusion, the relatives of the stronger domain can fill the list.
    behind_calls = {key for call in it.calls for key in (call.family_id, call.nearest_id)}
    _section(
        "Nearest reference proteins, one per family",
        ("protein", "EC", "identity", "covered", "region", "name"),
        [
            (
                f.nearest_id,
                " ".join(f.ecs) or "non-enzyme",
                f"{f.identity:.0f}%",
                f"{f.coverage:.0f}%",
                f"{f.start}-{f.stop}",
                " ".join(filter(None, [f.name, f.organism and f"({f.organism})"])),
            )
            for rank, f in enumerate(it.families)
            if rank < _FAMILIES_SHOWN or behind_calls & {f.family_id, f.nearest_id}
        ],
    )
    for alignment in it.alignments:
        _show_alignment(alignment)
    _section(
        "Competing EC numbers",
        ("EC", "confidence", "region", "name"),
        [(c.ec, f"{c.confidence:.3f}", f"{c.start}-{c.stop}", c.ec_name) for c in it.competitors],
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


def _verdict(call: Call) -> tuple[str, str]:
    name = call.product or call.ec_name
    named = f"EC {call.ec}" + (f", {name}" if name else "") + (f" ({call.gene})" if call.gene else "")
    reason = f" {call.reason[0].upper()}{call.reason[1:]}." if call.reason else ""
    if call.status == "site_lost":
        return (
            f"Not called: a relative of {named}",
            f"A catalytic residue that the family keeps is substituted or missing: {call.lost_site}.{reason} "
            f"Otherwise residues {call.start}-{call.stop} would give a confidence of {call.confidence:.3f}.",
        )
    return (
        f"{'Called' if call.status == 'called' else 'Partial call'}: {named}",
        f"Confidence {call.confidence:.3f}, on residues {call.start}-{call.stop}, "
        f"from {_EVIDENCE[str(call.evidence)]}.{reason}",
    )


def _show_alignment(it: Alignment) -> None:
    legend = " (* active site, ^ binding site)" if it.sites else ", whose family has no known site"
    print("\n" + paragraph(printable(f"Alignment to {it.nearest_id}{legend}")))
    print("\n".join(alignment_lines(it)))
    _section(
        "Sites",
        ("nearest", "this protein", "", "site"),
        [
            (
                site.nearest,
                site.own or "-",
                "same" if site.is_kept else "DIFFERS" if site.own else "NOT ALIGNED",
                ": ".join(filter(None, [site.kind, site.description])),
            )
            for site in it.sites
        ],
    )


def alignment_lines(it: Alignment) -> Iterator[str]:
    marks = [" "] * len(it.own)
    for site in sorted(it.sites, key=lambda site: site.kind == "active"):
        if site.column is not None:
            marks[site.column] = "*" if site.kind == "active" else "^"
    bars = "".join("|" if own == theirs else " " for own, theirs in zip(it.own, it.nearest, strict=True))
    for low in range(0, len(it.own), _LINE):
        part = slice(low, low + _LINE)
        own, theirs = (low - row[:low].count("-") for row in (it.own, it.nearest))
        yield ""
        yield f"protein {it.start + own:>6} {it.own[part]}"
        yield f"{'':15}{bars[part]}".rstrip()
        yield f"nearest {it.nearest_start + theirs:>6} {it.nearest[part]}"
        if below := "".join(marks[part]).rstrip():
            yield f"{'':15}{below}"


def _show_motifs(it: Explanation) -> None:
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


def _section(title: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    if rows:
        filled = [place for place in range(len(header)) if any(row[place] for row in rows)]
        print()
        show_table([header[place] for place in filled], [[row[place] for place in filled] for row in rows], title)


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
