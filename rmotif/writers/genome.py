"""The user's own genome file with EC numbers added: finding it, and copying it with a few lines changed."""

import io
import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, NamedTuple

from rmotif.errors import RmotifError
from rmotif.progress import Progress
from rmotif.readers.formats import NUCLEOTIDES
from rmotif.readers.genomes.features import Cds
from rmotif.readers.genomes.join import Header, Join, Link
from rmotif.readers.genomes.products import is_hypothetical
from rmotif.readers.source import Source
from rmotif.writers.additions import Addition, CalledProtein, Reconciler

FORMAT_NAMES = {"gff3": "GFF3", "gtf": "GTF", "genbank": "GenBank", "embl": "EMBL"}

Edit = Callable[[list[str]], str]  # From a feature's lines to their replacement.

_FEATURE_GOES_ON = re.compile(r"(FT)? {8}|\s*$")


class _Claim(NamedTuple):
    link: Link
    sequence: int | None
    protein: CalledProtein | None  # None if two different proteins have as good a claim.


class Placement:
    """Which protein each CDS encodes. Proteins without a call take part, so that no CDS falls to another."""

    def __init__(self, features: Iterable[Cds]) -> None:
        self._join = Join(features)
        self._claims: dict[Cds, _Claim] = {}
        self._called: set[str] = set()

    def place(self, proteins: Iterable[tuple[Header, CalledProtein]]) -> None:
        for header, protein in proteins:
            if protein.calls:
                self._called.add(protein.protein_id)
            if not (match := self._join.match(header)):
                continue
            if match.link == Link.SEQUENCE:  # Its own numbers may be those of another copy of the gene.
                protein = replace(protein, given_ecs=())
            for cds in match.features:
                claim = _Claim(match.link, hash(header.sequence), protein)
                rival = self._claims.setdefault(cds, claim)
                if claim.link > rival.link:
                    self._claims[cds] = claim
                elif claim.link == rival.link and claim.sequence != rival.sequence:
                    self._claims[cds] = claim._replace(sequence=None, protein=None)

    def check(self, templates: Sequence[Path], progress: Progress) -> None:
        names, outcomes = ", ".join(map(str, templates)), self._join.outcomes
        if outcomes.counts and (outcomes.is_mismatch or not outcomes.joined):
            raise RmotifError(
                f"{names} does not have the genes that were annotated: {outcomes.example}. "
                "Pass the file that the proteins came from, or annotate this one."
            )
        if flawed := [cds for cds in self._join.features if cds.has_bad_ec]:
            progress.note(
                f"{names}: {len(flawed):,} CDS with a malformed EC number are left as they are, "
                f"such as that on line {flawed[0].lines[0]}."
            )
        if missing := self._called - {claim.protein.protein_id for claim in self._claims.values() if claim.protein}:
            why = f" Of all proteins, {outcomes.summary}." if outcomes.counts else ""
            progress.note(
                f"{len(missing):,} proteins with calls have no CDS of their own in {names}, such as {min(missing)!r}, "
                f"and add nothing to it.{why}"
            )

    def additions(self, features: Iterable[Cds], reconciler: Reconciler) -> dict[Cds, Addition]:
        """For each CDS, even if empty. Transcripts that differ only in their UTRs have the same lines, and one CDS."""
        features = list(features)
        by_lines: dict[tuple[int, ...], Addition] = {}
        for cds in features:
            protein = self._claims[cds].protein if cds in self._claims else None
            if protein and protein.calls and not (cds.is_pseudo or cds.has_bad_ec or cds.lines in by_lines):
                protein = replace(protein, given_ecs=[*cds.ecs, *protein.given_ecs])
                hypothetical = not cds.product or is_hypothetical(cds.product)  # As NCBI takes it.
                by_lines[cds.lines] = reconciler.addition(protein, cds.product, hypothetical)
        return {cds: by_lines.get(cds.lines, Addition()) for cds in features}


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
    if not files and format == "gff3" and any(_format_of(file) == "GTF" for file in inputs):
        raise RmotifError("The genes are in GTF, which is written back as GTF: pass --format gtf, or -o FILE.gtf.")
    if not files:
        raise RmotifError(
            f"{name} output is your own {name} file with EC numbers added, and no such file on disk is among the "
            "inputs. Give it to `annotate` with the proteins, or to `export` with --template."
        )
    if format in ("gff3", "gtf") and len(files) > 1:
        raise RmotifError(f"The inputs have several {name} files. Write one at a time with `export --template FILE`.")
    return files


def nucleotide_files(inputs: Sequence[Path]) -> list[Path]:
    return [file for file in dict.fromkeys(inputs) if _format_of(file) == NUCLEOTIDES.name]


def copy_with_edits(template: Path, edits: Mapping[int, Edit], file: BinaryIO, multiline: bool) -> str:
    """Edits go by a feature's first line. Every other byte is kept, but UTF-16 becomes UTF-8. Returns the last line."""
    line = ""
    for number, lines in _features(template, edits, multiline):
        line = edits[number](lines) if number in edits else lines[0]
        file.write(line.encode("utf-8", "surrogateescape"))
    return line


def _features(template: Path, starts: Container[int], multiline: bool) -> Iterator[tuple[int, list[str]]]:
    """The file's lines one by one, but together those of each feature that begins at one of the `starts`."""
    first, held = 0, []
    with closing(Source(template)) as source:
        encoding = "utf-16" if source.encoding == "utf-16" else "utf-8"
        for number, line in enumerate(io.TextIOWrapper(source.stream, encoding, "surrogateescape", newline=""), 1):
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
