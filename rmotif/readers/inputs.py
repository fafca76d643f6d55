"""The files of one command, recognised and sorted by what they hold."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from rmotif.errors import RmotifError
from rmotif.readers.formats import WITH_SEQUENCES
from rmotif.readers.openings import Holds
from rmotif.readers.source import Source


@dataclass(frozen=True)
class Inputs:
    proteins: list[Source]
    sides: list[Source]  # InterPro hits and gene features, which join proteins from elsewhere.
    vocabularies: list[Source]

    @property
    def of_batch(self) -> list[Source]:
        """The sources that go into a batch, in the order of their source keys."""
        return self.proteins + self.sides

    def standing_alone(self) -> "Inputs":
        """For a new batch with no protein file: InterProScan's XML or JSON then supplies the proteins."""
        suppliers = [] if self.proteins else [source for source in self.sides if source.format.name in WITH_SEQUENCES]
        others = [source for source in self.sides if source not in suppliers]
        return Inputs(self.proteins + suppliers, others, self.vocabularies)

    @property
    def size(self) -> int | None:
        """Bytes in the protein files, before decompression; None if one is a pipe."""
        sizes = [source.size for source in self.proteins if source.size is not None]
        return sum(sizes) if len(sizes) == len(self.proteins) else None

    @property
    def consumed(self) -> int:
        return sum(source.consumed for source in self.proteins)


@contextmanager
def open_inputs(files: Iterable[str | os.PathLike[str]]) -> Iterator[Inputs]:
    """Recognise every file before any is read, so that a wrong one fails at once. `-` is standard input."""
    files = list(files)
    if [*map(str, files)].count("-") > 1:
        raise RmotifError("Standard input (-) can be read only once.")
    with ExitStack() as stack:
        sources: dict[Holds, list[Source]] = {holds: [] for holds in Holds}
        for file in files:
            source = Source(file)
            stack.callback(source.close)
            sources[source.format.holds].append(source)
        yield Inputs(sources[Holds.PROTEINS], sources[Holds.SIDE_DATA], sources[Holds.VOCABULARY])
