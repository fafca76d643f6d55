"""`rmotif demo`"""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from rmotif.cli.console import say, show_table
from rmotif.cli.options import database
from rmotif.cli.pathways import show_pathways
from rmotif.cli.train import describe

_COLUMNS = ("protein_id", "ec", "confidence", "status", "evidence", "nearest_id", "identity")
_QUERY_TO_TRY = "SELECT ec, count(*) AS proteins FROM annotations WHERE status = 'called' GROUP BY ec ORDER BY 2 DESC"


def command(
    db: Annotated[Path, typer.Option("--db", help="The demo's own database.")] = Path("db/demo.duckdb"),
) -> None:
    """Train on the bundled sample, annotate its queries and score the calls. Needs no network."""
    say("Training on the sample. The first run also compiles the scan, which takes about half a minute.")
    demo = database(db).demo()
    say(describe(demo.training))
    calls = demo.annotation.calls().select(_COLUMNS).to_pylist()
    shown = calls[:: len(calls) // 10][:10]
    print()
    show_table(_COLUMNS, [list(row.values()) for row in shown], f"10 of the {demo.annotation.proteins} proteins")
    print()
    show_pathways(demo.pathways.to_pylist(), in_full=True)
    scores = demo.evaluation.overall
    print(f"\nAgainst the answers: precision {scores.precision:.3f}, recall {scores.recall:.3f}, F1 {scores.f1:.3f}.")
    print("The sample is small and easy; see docs/benchmarks.md for a new genome.\n\nTry next:")
    place, example = f"--db {shlex.quote(str(db))}", next(row["protein_id"] for row in shown if row["ec"])
    print(f'  rmotif sql {place} "{_QUERY_TO_TRY}"')
    print(f"  rmotif explain {place} {example}")
    print(f"  rmotif pathways {place} --pathway arginine --steps")
    print(f"  rmotif find {place} 2.1.3.3")
    print(f"  rmotif report {place} --batch {demo.annotation.batch} -o report.html")
