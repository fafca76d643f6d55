"""The user's own genome file with EC numbers added: finding it, and copying it with a few lines changed."""

import io
import re
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import BinaryIO

from rmotif.errors import RmotifError
from rmotif.progress import Progress
from rmotif.readers.source import Source
from rmotif.writers.additions import Addition, CalledProtein, Reconciler, is_hypothetical

FORMAT_NAMES = {"gff3": "GFF3", "genbank": "GenBank", "embl": "EMBL"}

Edit = Callable[[list[str]], str]  # From a feature's lines to their replacement.

_FEATURE_GOES_ON = re.compile(r"(FT)? {8}|\s*$")


@dataclass
class Placement:
    """Which of the proteins with calls have been found in the file."""

    proteins: list[CalledProtein]
    reconciler: Reconciler
    placed: set[str] = field(default_factory=set)
    differing: set[str] = field(default_factory=set)  # The file has their id, but for another gene.

    def addition(self, protein: CalledProtein, own_ecs: Sequence[str], product: str | None) -> Addition:
        """NCBI takes a CDS with no product for a hypothetical protein."""
        self.placed.add(protein.protein_id)
        given = list(dict.fromkeys([*own_ecs, *protein.given_ecs]))
        return self.reconciler.addition(replace(protein, given_ecs=given), not product or is_hypothetical(product))

    def check(self, templates: Sequence[Path], progress: Progress) -> None:
        missing = [protein.protein_id for protein in self.proteins if protein.protein_id not in self.placed]
        names = ", ".join(map(str, templates))
        if missing and (not self.placed or len(self.differing - self.placed) > len(self.placed)):
            raise RmotifError(
                f"{names} does not have the genes that were annotated, such as {missing[0]!r}. "
                "Pass the file that the proteins came from, or annotate this one."
            )
        if missing:
            progress.note(
                f"{len(missing):,} proteins with calls have no matching CDS in {names}, such as {missing[0]!r}."
            )


def find_templates(format: str, template: Path | None, inputs: Sequence[Path]) -> list[Path]:
    """The files to add to. Each is read again, so a pipe will not do."""
    name = FORMAT_NAMES[format]
    if template is not None:
        if template.exists() and not template.is_file():
            raise RmotifError(f"--template must be a regular file, and {template} is not.")
        if (found := Source(template).format.name) != name:
            raise RmotifError(f"{name} output adds to a {name} file, but {template} is {found}.")
        return [template]
    files = [file for file in dict.fromkeys(inputs) if _format_of(file) == name]
    if not files:
        raise RmotifError(
            f"{name} output is your own {name} file with EC numbers added, and no such file on disk is among the "
            "inputs. Give it to `annotate` with the proteins, or to `export` with --template."
        )
    if format == "gff3" and len(files) > 1:
        raise RmotifError("The inputs have several GFF3 files. Write one at a time with `export --template FILE`.")
    return files


def copy_with_edits(template: Path, edits: Mapping[int, Edit], file: BinaryIO, multiline: bool) -> str:
    """Edits go by a feature's first line. Every other byte is kept, whatever the encoding. Returns the last line."""
    line = ""
    for number, lines in _features(template, edits, multiline):
        line = edits[number](lines) if number in edits else lines[0]
        file.write(line.encode("utf-8", "surrogateescape"))
    return line


def _features(template: Path, starts: Container[int], multiline: bool) -> Iterator[tuple[int, list[str]]]:
    """The file's lines one by one, but together those of each feature that begins at one of the `starts`."""
    first, held = 0, []
    with closing(Source(template)) as source:
        for number, line in enumerate(io.TextIOWrapper(source.stream, "utf-8", "surrogateescape", newline=""), 1):
            source.record_ended()
            if multiline and first in starts and _FEATURE_GOES_ON.match(line):
                held.append(line)
                continue
            if held:
                yield first, held
            first, held = number, [line]
    yield first, held


def _format_of(file: Path) -> str | None:
    try:
        return Source(file).format.name if file.is_file() else None
    except RmotifError:  # The database is among the inputs.
        return None
