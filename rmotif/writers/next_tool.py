"""The formats that hand EC numbers on to another tool. They show no confidence, so they hold only confident calls."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa

from rmotif.progress import Progress
from rmotif.writers import funannotate, genome, gff3, insdc, pathologic
from rmotif.writers.additions import Reconciler, called_proteins
from rmotif.writers.tables import Write


@contextmanager
def open_records(file: BinaryIO, format: str, min_confidence: float, reconciler: Reconciler) -> Iterator[Write]:
    """A .pf file or funannotate's table, protein by protein."""
    record = pathologic.record if format == "pf" else funannotate.record

    def write(rows: pa.Table) -> None:
        proteins = called_proteins(rows, min_confidence)
        file.write("".join(record(protein, reconciler) for _, protein in proteins).encode())

    yield write


@contextmanager
def open_genome(
    templates: Sequence[Path],
    inputs: Sequence[Path],
    progress: Progress,
    file: BinaryIO,
    format: str,
    min_confidence: float,
    reconciler: Reconciler,
) -> Iterator[Write]:
    """The templates end to end, written once all calls are in."""
    writer = gff3 if format in ("gff3", "gtf") else insdc
    genomes = genome.nucleotide_files(inputs) if writer is gff3 else []
    features = [gff3.features(path, genomes) if writer is gff3 else insdc.features(path) for path in templates]
    placement = genome.Placement(cds for own in features for cds in own)
    yield lambda rows: placement.place(called_proteins(rows, min_confidence))

    placement.check(templates, progress)
    last_line = "\n"
    for template, own in zip(templates, features, strict=True):
        file.write(b"" if last_line.endswith(("\n", "\r")) else b"\n")
        edits = writer.edits(placement.additions(own, reconciler))
        last_line = genome.copy_with_edits(template, edits, file, multiline=writer is insdc)
