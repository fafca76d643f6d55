"""An evaluation as tables for people, as TSV or as JSON."""

import io
import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import BinaryIO, TextIO

from rmotif.cli.console import show_table
from rmotif.reports.evaluation import BREAKDOWNS, Evaluation, Subset

_ROWS_UNLESS_ASKED = 12


def write(file: BinaryIO, format: str, evaluation: Evaluation, asked: Sequence[str]) -> None:
    """`asked` names the breakdowns wanted; none is all."""
    if asked:
        evaluation = replace(evaluation, breakdowns=[row for name in asked for row in evaluation.by(name)])
    if format == "tsv":
        _tsv(file, evaluation)
    elif format == "json":
        file.write(json.dumps(asdict(evaluation), indent=2).encode() + b"\n")
    else:
        text = io.TextIOWrapper(file, "utf-8")
        try:
            _tables(text, evaluation, in_full=bool(asked))
        finally:
            text.detach()


def _tsv(file: BinaryIO, evaluation: Evaluation) -> None:
    import pyarrow as pa

    from rmotif.writers.tables import tsv

    overall = {"breakdown": "overall", "subset": "all", **asdict(evaluation.overall), "overlap": evaluation.overlap}
    rows = [asdict(subset) | {"measure": evaluation.overall.measure} for subset in evaluation.breakdowns]
    table = pa.Table.from_pylist([dict.fromkeys(Subset.__dataclass_fields__) | overall, *rows])
    with tsv(file, table.schema) as write_rows:
        write_rows(table)


def _tables(file: TextIO, evaluation: Evaluation, in_full: bool) -> None:
    scores = evaluation.overall
    figures = {
        scores.measure: f"{scores.precision:.4f}",
        "  95% lower bound (Wilson)": f"{scores.precision_lower:.4f}",
        "coverage of enzymes": f"{scores.coverage:.4f}",
        "recall": f"{scores.recall:.4f}",
        f"  at 90% {scores.measure}": f"{scores.recall_at_p90:.4f}",
        f"  at 99% {scores.measure}": f"{scores.recall_at_p99:.4f}",
        "F1, micro": f"{scores.f1:.4f}",
        "F1, macro": f"{scores.macro_f1:.4f}",
        "F1, weighted": f"{scores.weighted_f1:.4f}",
        "non-enzymes called": f"{scores.nonenzymes_called:.4f}",
        "calibration error": f"{scores.calibration_error:.4f}",
    }
    without = f", by a model without taxon {evaluation.leave_out}" if evaluation.leave_out else ""
    title = f"{evaluation.batch}: {scores.proteins:,} proteins, {scores.enzymes:,} enzymes, {scores.calls:,} calls"
    print(title + without, file=file)
    show_table(["overall", "score"], figures.items(), file=file)
    for breakdown in BREAKDOWNS:
        if subsets := evaluation.by(breakdown):
            print(file=file)
            _breakdown(file, breakdown, subsets, scores.measure, in_full)
    for note in evaluation.notes:
        print(f"\n{note}", file=file)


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
