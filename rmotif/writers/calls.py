"""Opens the right writer for calls, for both `annotate -o` and `export`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from rmotif.errors import RmotifError
from rmotif.progress import Progress
from rmotif.schemas import ANNOTATIONS
from rmotif.writers import tables
from rmotif.writers.destination import as_destination, choose_format, open_output, refuse_to_replace
from rmotif.writers.reshaping import table_rows

EXTENSIONS: dict[str, tuple[str, ...]] = {
    **tables.EXTENSIONS,
    "gff3": (".gff3", ".gff"),
    "gtf": (".gtf",),
    "genbank": (".gbff", ".gbk", ".gb", ".gbf", ".genbank"),
    "embl": (".embl",),
    "pf": (".pf",),
    "funannotate": (".funannotate",),
}


@dataclass(frozen=True)
class CallsWriter:
    """`write` takes rows of the `annotations` view in order, with all of a protein's rows in one table.

    Where `needs_proteins` is set, each row must also have its protein's `description` and `given_ecs` (a list).
    Its `sequence` and its place, as in `proteins`, are what a genome file's CDS is checked against.
    """

    format: str
    write: tables.Write
    needs_proteins: bool = False


@contextmanager
def open_calls(
    destination: Path | None,
    format: str | None = None,
    *,
    min_confidence: float | None = None,
    one_row_per_protein: bool = False,
    template: Path | None = None,
    inputs: Sequence[Path] = (),
    progress: Progress | None = None,
) -> Iterator[CallsWriter]:
    """Write calls to a file, whole or not at all, or to standard output. What cannot work fails on entry.

    `inputs` are the files being read: none is overwritten, and a genome among them is the default `template`.
    """
    destination = as_destination(destination)
    if (format or (destination.name.removesuffix(".gz").rpartition(".")[2] if destination else "")).lower() == "gaf":
        raise RmotifError("GAF is written from stored calls: annotate, then `rmotif export --batch NAME --format gaf`.")
    format = choose_format(destination, format, EXTENSIONS)
    check_confidence(min_confidence)
    refuse_to_replace(destination, [*inputs, *([template] if template else [])])
    if template and format not in ("gff3", "gtf", "genbank", "embl"):
        raise RmotifError(f"--template applies to gff3, gtf, genbank and embl, not to {format}.")
    if format in tables.EXTENSIONS:
        with open_output(destination) as file, tables.open_table(file, format, ANNOTATIONS) as write:
            yield CallsWriter(format, lambda rows: write(table_rows(rows, min_confidence, one_row_per_protein)))
        return
    if one_row_per_protein:
        raise RmotifError(f"--one-row-per-protein applies to tables, not to {format}.")

    from rmotif.writers import additions, conflicts, genome, next_tool

    cut = additions.NINE_IN_TEN if min_confidence is None else min_confidence
    templates = genome.find_templates(format, template, inputs) if format in genome.FORMAT_NAMES else []
    progress, reconciler = progress or Progress(), additions.Reconciler()
    opener = partial(next_tool.open_genome, templates, inputs, progress) if templates else next_tool.open_records
    with open_output(destination) as file, opener(file, format, cut, reconciler) as write:
        yield CallsWriter(format, write, needs_proteins=True)
    reconciler.report(progress, cut)
    conflicts.report(reconciler.conflicts, destination, progress)


def check_confidence(min_confidence: float | None) -> None:
    if min_confidence is not None and not 0 <= min_confidence <= 1:
        raise RmotifError(f"--min-confidence is a probability from 0 to 1, such as 0.9, not {min_confidence:g}.")
