"""Evaluations as tables for people, as TSV or as JSON."""

import io
import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import BinaryIO, TextIO

from rmotif.cli.console import paragraph, printable, show_table
from rmotif.reports.evaluation import BREAKDOWNS, Evaluation, Subset

_ROWS_UNLESS_ASKED = 12
_AFTER_OVERLAP = ("blanks", "nonenzymes", "unscored", "new_calls", "borne_out")  # Scripts count the columns before.


def write(file: BinaryIO, format: str, evaluations: Sequence[Evaluation], asked: Sequence[str]) -> None:
    """`asked` names the breakdowns wanted; none is all."""
    if asked:
        evaluations = [replace(it, breakdowns=[row for name in asked for row in it.by(name)]) for it in evaluations]
    if format == "tsv":
        _tsv(file, evaluations)
    elif format == "json":
        objects = [*map(asdict, evaluations)]
        file.write(json.dumps(objects if len(objects) > 1 else objects[0], indent=2).encode() + b"\n")
    else:
        text = io.TextIOWrapper(file, "utf-8")
        try:
            for place, evaluation in enumerate(evaluations):
                print(end="\n" * bool(place), file=text)
                _tables(text, evaluation, in_full=bool(asked), briefly=len(evaluations) > 1 and not asked)
        finally:
            text.detach()


def _tsv(file: BinaryIO, evaluations: Sequence[Evaluation]) -> None:
    import pyarrow as pa

    from rmotif.writers.tables import tsv

    rows = []
    for it in evaluations:
        scores = asdict(it.overall)
        last = {name: scores.pop(name) for name in _AFTER_OVERLAP} | {"batch": it.batch}
        overall = {"breakdown": "overall", "subset": "all", **scores, "overlap": it.overlap, **last}
        rows.append(dict.fromkeys(Subset.__dataclass_fields__) | overall)
        shared = {"measure": it.overall.measure, "blanks": it.overall.blanks, "batch": it.batch}
        rows += [asdict(subset) | shared for subset in it.breakdowns]
    table = pa.Table.from_pylist(rows)
    with tsv(file, table.schema) as write_rows:
        write_rows(table)


def _tables(file: TextIO, evaluation: Evaluation, in_full: bool, briefly: bool) -> None:
    scores, fitted = evaluation.overall, paragraph if file.isatty() else str
    print(printable(evaluation.title), fitted(evaluation.rule), sep="\n", end="\n\n", file=file)
    show_table(["overall", "score"], [(name, f"{value:.4f}") for name, value in scores.figures().items()], file=file)
    for breakdown in () if briefly else BREAKDOWNS:
        if subsets := evaluation.by(breakdown):
            print(file=file)
            _breakdown(file, breakdown, subsets, scores.measure, in_full)
    for note in evaluation.notes:
        print(f"\n{fitted(note)}", file=file)


def _breakdown(file: TextIO, breakdown: str, subsets: list[Subset], measure: str, in_full: bool) -> None:
    title = f"By {breakdown.replace('ec', 'EC number')}"
    if not in_full and len(subsets) > _ROWS_UNLESS_ASKED:
        title += f": the {_ROWS_UNLESS_ASKED} of {len(subsets):,} with most errors (all: --by {breakdown})"
        subsets = sorted(subsets, key=lambda row: 2 * row.correct - row.calls - row.expected)[:_ROWS_UNLESS_ASKED]
    columns = {measure: "precision", "lower": "precision_lower", "cover": "coverage", "recall": "recall"}
    if breakdown in ("evidence", "confidence"):
        columns["stated"] = "mean_confidence"
    else:
        columns["F1"] = "f1"
        if breakdown == "level" or (in_full and breakdown != "ec"):  # Beside names, they overfill 80 columns.
            columns |= {"macro": "macro_f1", "weight.": "weighted_f1"}
    rows = [
        [
            f"{row.subset} {row.name or ''}".strip()[:48],
            f"{row.calls:,}",
            *("" if (value := getattr(row, field)) is None else f"{value:.3f}" for field in columns.values()),
        ]
        for row in subsets
    ]
    show_table([breakdown, "calls", *columns], rows, title, file)
