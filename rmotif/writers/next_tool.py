"""The formats that hand EC numbers on to another tool. They show no confidence, so they hold only confident calls."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa

from rmotif.progress import Progress
from rmotif.writers import funannotate, genome, gff3, insdc, pathologic
from rmotif.writers.additions import CalledProtein, Reconciler, called_proteins
from rmotif.writers.tables import Write


@contextmanager
def open_records(file: BinaryIO, format: str, min_confidence: float, progress: Progress) -> Iterator[Write]:
    """A .pf file or funannotate's table, protein by protein."""
    record = pathologic.record if format == "pf" else funannotate.record
    reconciler = Reconciler()

    def write(rows: pa.Table) -> None:
        file.write("".join(record(protein, reconciler) for protein in called_proteins(rows, min_confidence)).encode())

    yield write
    reconciler.report(progress, min_confidence)


@contextmanager
def open_genome(
    templates: Sequence[Path], file: BinaryIO, format: str, min_confidence: float, progress: Progress
) -> Iterator[Write]:
    """The templates end to end, written once all calls are in."""
    proteins: list[CalledProtein] = []
    yield lambda rows: proteins.extend(protein for protein in called_proteins(rows, min_confidence) if protein.calls)

    placement = genome.Placement(proteins, Reconciler())
    find_edits = gff3.edits if format == "gff3" else insdc.edits
    edits = [find_edits(template, placement) for template in templates]
    placement.check(templates, progress)
    last_line = "\n"
    for template, own_edits in zip(templates, edits, strict=True):
        file.write(b"" if last_line.endswith(("\n", "\r")) else b"\n")
        last_line = genome.copy_with_edits(template, own_edits, file, multiline=format != "gff3")
    placement.reconciler.report(progress, min_confidence)
