"""Calls that were left out of a genome file for contradicting the user's own EC numbers: a count, and a table."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rmotif.progress import Progress
from rmotif.writers.destination import open_output
from rmotif.writers.text import one_line

_SHOWN = 5


class Conflict(NamedTuple):
    protein_id: str
    own_ec: str
    own_product: str | None
    ec: str
    product: str | None
    confidence: float
    nearest_id: str | None

    def __str__(self) -> str:
        own, called = (f" ({one_line(name)})" if name else "" for name in (self.own_product, self.product))
        return f"{self.protein_id}: kept {self.own_ec}{own}, not {self.ec}{called} at {self.confidence:.2f}"


_HEADER = "\t".join(Conflict._fields).encode() + b"\n"


def report(conflicts: Sequence[Conflict], output: Path | None, progress: Progress) -> None:
    """The table goes beside the output, and replaces only an earlier one."""
    table = output.with_name(f"{output.name}.conflicts.tsv") if output and output.is_file() else None
    if table and table.exists():
        with table.open("rb") as file:
            table = table if file.readline(len(_HEADER)) == _HEADER else None
    if not conflicts:
        with suppress(FileNotFoundError):
            if table:
                table.unlink()
        return
    if table:
        with open_output(table) as file:
            file.write(_HEADER)
            for conflict in conflicts:
                file.write("\t".join(one_line(str(cell or "")) for cell in conflict).encode() + b"\n")
    where = f"They are in {table}." if table else "With -o FILE, all are written to FILE.conflicts.tsv."
    heading = f"Calls left out for a conflict with your own EC numbers: {len(conflicts):,}."
    surest = sorted(conflicts, key=lambda conflict: -conflict.confidence)[:_SHOWN]
    hint = f" {where}" if table or len(conflicts) > _SHOWN else ""
    progress.note("\n  ".join([heading + hint, *map(str, surest)]))
