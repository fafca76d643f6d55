"""A coding sequence as any genome file describes it, and the ids that its protein is given."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Part(NamedTuple):
    """A coding exon, from its lowest base to its highest."""

    start: int
    stop: int
    strand: int | None = None
    phase: int = 0


@dataclass(slots=True, eq=False)
class Cds:
    """`parts` are in the order of translation. `start` lies beyond `stop` if it runs across the origin."""

    contig: str
    start: int
    stop: int
    strand: int | None
    lines: tuple[int, ...]  # Where the file describes it; a line may belong to several isoforms.
    ids: tuple[str, ...]  # What its protein might be called, likeliest first.
    aliases: tuple[str, ...] = ()  # Any other name of it, its transcript or its gene.
    genome: object = None  # What tells apart the genomes of files that were joined end to end.
    parts: Sequence[Part] = ()
    transcript_line: int | None = None
    product: str | None = None
    gene: str | None = None
    ecs: Sequence[str] = ()
    has_bad_ec: bool = False
    is_pseudo: bool = False
    is_irregular: bool = False  # Whether a frameshift or an edit changes the protein's length.
    fragment: bool | None = None
    lacks_start: bool = False
    genetic_code: int | None = None
    recoded_stop: str = ""  # U or O, if the file says that a stop codon is read so.
    translation: str | None = None
    is_translated_here: bool = False  # From the genome, perhaps in another code than its protein was.

    @property
    def codons(self) -> float:
        return (sum(part.stop - part.start + 1 for part in self.parts) - self.parts[0].phase) / 3


class Ids:
    """Gives each CDS of a file an id of its own."""

    def __init__(self) -> None:
        self._given: dict[str, int] = {}
        self._next: dict[str, int] = {}

    def choose(self, cds: Cds) -> str:
        """The first of its ids that is free. Else the first is numbered, with a ~, which no provider's id has."""
        same = hash((cds.contig, cds.start, cds.stop, cds.translation))  # A record that is repeated keeps its id.
        for name in cds.ids:
            if self._given.setdefault(name, same) == same:
                return name
        self._next[cds.ids[0]] = self._next.get(cds.ids[0], 1) + 1
        return f"{cds.ids[0]}~{self._next[cds.ids[0]]}"


def distinct(names: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, names)))
