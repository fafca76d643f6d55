"""The files of one command, recognised and sorted by what they hold."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace

from rmotif.errors import RmotifError
from rmotif.readers.formats import FASTA, FEATURES, NUCLEOTIDES, WITH_SEQUENCES
from rmotif.readers.openings import Holds
from rmotif.readers.source import Source


@dataclass(frozen=True)
class Inputs:
    proteins: list[Source]
    sides: list[Source]  # InterPro hits and gene features, which join proteins from elsewhere.
    vocabularies: list[Source]
    genetic_code: int | None = None  # For gene features that name none.

    @property
    def of_batch(self) -> list[Source]:
        """The sources that go into a batch, in the order of their source keys."""
        return self.proteins + self.sides

    def standing_alone(self) -> "Inputs":
        """For a new batch with no protein file: gene features with their genome, or InterProScan, supply proteins."""
        if self.proteins:
            return self
        scans = [source for source in self.sides if source.format.name in WITH_SEQUENCES]
        has_genome = any(source.format is NUCLEOTIDES for source in self.sides)
        suppliers = scans if scans and not has_genome else [side for side in self.sides if side.format in FEATURES]
        others = [source for source in self.sides if source not in suppliers]
        return replace(self, proteins=suppliers, sides=others)

    @property
    def size(self) -> int | None:
        """Bytes in the protein files, before decompression; None if one is a pipe."""
        sizes = [source.size for source in self.proteins if source.size is not None]
        return sum(sizes) if len(sizes) == len(self.proteins) else None

    @property
    def consumed(self) -> int:
        return sum(source.consumed for source in self.proteins)


@contextmanager
def open_inputs(files: Iterable[str | os.PathLike[str]], genetic_code: int | None = None) -> Iterator[Inputs]:
    """Recognise every file before any is read, so that a wrong one fails at once. `-` is standard input."""
    files = list(files)
    if [*map(str, files)].count("-") > 1:
        raise RmotifError("Standard input (-) can be read only once.")
    with ExitStack() as stack:
        sources = []
        for file in files:
            sources.append(Source(file))
            stack.callback(sources[-1].close)
        if not any(source.format in FEATURES for source in sources):
            for source in sources:  # Read as proteins, DNA is refused with the name and line of its record.
                source.format = FASTA if source.format is NUCLEOTIDES else source.format
        proteins, sides, vocabularies = ([s for s in sources if s.format.holds is holds] for holds in Holds)
        yield Inputs(proteins, sides, vocabularies, genetic_code)
