"""The stream that loading and annotating share: clean, distinct, numbered proteins in chunks of bounded size."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.readers.chunks import Chunk, to_chunk
from rmotif.readers.cleaning import clean
from rmotif.readers.formats import FASTA, FEATURES, NUCLEOTIDES
from rmotif.readers.inputs import Inputs
from rmotif.readers.records import Columns, in_groups, to_columns, with_columns
from rmotif.readers.repeats import Numbered, Numbering, evidence_of
from rmotif.readers.source import Source
from rmotif.readers.taxonomy import Taxonomy
from rmotif.schemas import RECORDS

if TYPE_CHECKING:
    from rmotif.readers.genomes.genes import GeneData, Genes
    from rmotif.readers.side_data import SideData

JOINED = -1  # The number of a chunk of stored proteins, with what side data says of them.
CHUNK_PROTEINS = 16_384
CHUNK_RESIDUES = 8_000_000
_OTHER_SEQUENCE = (
    "is already in this batch with a different sequence. Rename one of the two, or keep them in separate batches."
)
_LATE_EVIDENCE = (
    "repeats a protein whose call is already made, and gives it other InterPro hits, a taxon or a fragment mark. "
    "Merge them with `rmotif load FILE... --batch NAME`, then run `rmotif annotate --batch NAME`."
)


class Reading:
    """One pass over the inputs. Where chunks part depends on the records alone, so a second pass gives the same.

    For training data, `strict` makes an error of what is otherwise a warning.
    """

    def __init__(
        self, inputs: Inputs, taxonomy: Taxonomy, *, chunk_proteins: int = CHUNK_PROTEINS, strict: bool = False
    ) -> None:
        self.inputs, self.taxonomy = inputs, taxonomy
        self.repeated = 0
        self._chunk_proteins, self._strict = chunk_proteins, strict
        self._numbering = Numbering()
        self._notes: list[str] = []

    def chunks(self, stored: Iterable[pa.Table] = (), first_source: int = 0, streamed: bool = False) -> Iterator[Chunk]:
        """The chunks. To add to a batch, pass its proteins in order as `stored`: side data can join those too.

        If they are `streamed`, a protein is annotated as it comes, so a later chunk must not add to its evidence.
        """
        with ExitStack() as stack:
            sides = self._sides(stack)
            for records in stored:
                ordinals = self._number(records).ordinals
                for side in sides:
                    records = side.join(records)
                if sides:
                    yield to_chunk(records, ordinals, self._numbering.count, JOINED, self.taxonomy)
            numbers = count()
            # Repeats are merged within a window of fixed size, so that their hits count whatever the size of a chunk.
            is_fasta = all(source.format is FASTA for source in self.inputs.proteins)
            window = self._chunk_proteins if is_fasta else CHUNK_PROTEINS
            for records, is_last in _windows(self._record_tables(first_source), window):
                first_ordinal = self._numbering.count
                numbered = self._number(records, streamed)
                self._refuse_conflicts(records, numbered, first_ordinal, first_source)
                self.repeated += len(records) - int(numbered.is_new.sum())
                for side in sides:
                    records = side.join(records)
                    if is_last:
                        side.refuse_unjoined()
                self._refuse_flaws()
                for part, ordinals, first in _parts(records, numbered.ordinals, first_ordinal, self._chunk_proteins):
                    chunk = to_chunk(part, ordinals, first, next(numbers), self.taxonomy)
                    yield replace(chunk, is_last=is_last and first + len(chunk) == self._numbering.count)
            self._refuse_flaws()
            for side in sides:
                side.refuse_unjoined()
                self._notes += side.notes()

    def notes(self) -> list[str]:
        """What the user should know of the input, once it has been read."""
        notes = [f"Repeated records, loaded once: {self.repeated:,}."] if self.repeated else []
        for source in self.inputs.of_batch:
            notes += source.notes()
        return notes + self._notes

    def _record_tables(self, first_source: int) -> Iterator[pa.Table]:
        for key, source in enumerate(self.inputs.proteins, first_source):
            for records in self._as_read(source):
                source.records += len(records)
                yield with_columns(clean(records, source), source_key=pa.array(np.full(len(records), key, np.int32)))
            if not source.records:
                lacks = "".join(f", only {number:,} {what}" for what, number in source.left_out.items())
                raise source.error(f"the file holds no proteins{lacks}. Check the step that wrote it.")

    def _as_read(self, source: Source) -> Iterator[pa.Table]:
        for records, organisms, choices in self._in_columns(source):
            records = records.select(RECORDS.names)
            if any(organisms):
                taxon_ids = [self.taxonomy.meet(organism) if organism else None for organism in organisms]
                with source.parsing("a taxon id"):
                    records = with_columns(records, taxon_id=pa.array(taxon_ids, pa.int32()).take(choices))
                names = pa.array([organism and organism.name for organism in organisms], pa.string())
                records = with_columns(records, organism=pc.coalesce(records["organism"], names.take(choices)))
            if len(records):
                yield records

    def _sides(self, stack: ExitStack) -> "list[SideData | GeneData]":
        """Imported late: most runs have none."""
        sides: list[SideData | GeneData] = []
        if others := [side for side in self.inputs.sides if side.format not in (*FEATURES, NUCLEOTIDES)]:
            from rmotif.readers import side_data

            sides.append(side_data.SideData(others, stack))
        if any(side.format in FEATURES for side in self.inputs.sides):
            from rmotif.readers.genomes import genes

            sides.append(genes.GeneData(self._genes))
        return sides

    @cached_property
    def _genes(self) -> "Genes":
        from rmotif.readers.genomes import genes

        features = [source for source in self.inputs.of_batch if source.format in FEATURES]
        genomes = [source for source in self.inputs.sides if source.format is NUCLEOTIDES]
        return genes.Genes(features, genomes, self.inputs.genetic_code)

    def _in_columns(self, source: Source) -> Iterator[Columns]:
        if source.format.in_columns:
            yield from source.read()
            return
        records = self._genes.proteins(source) if source.format in FEATURES else source.read()
        for group in in_groups(records):
            with source.parsing("a record at or after this place", group[0].line):
                columns = to_columns(group)
            yield columns

    def _number(self, records: pa.Table, with_evidence: bool = False) -> Numbered:
        ids, sequences = (records[name].cast(pa.binary()).to_pylist() for name in ("protein_id", "sequence"))
        return self._numbering.number(ids, sequences, evidence_of(records) if with_evidence else None)

    def _refuse_conflicts(self, records: pa.Table, numbered: Numbered, first_ordinal: int, first_source: int) -> None:
        for rows, problem in (
            (numbered.conflicts, _OTHER_SEQUENCE),
            (numbered.other_evidence & (numbered.ordinals < first_ordinal), _LATE_EVIDENCE),
        ):
            if rows.any():
                row = int(np.argmax(rows))
                source = self.inputs.proteins[records["source_key"][row].as_py() - first_source]
                name, line = records["protein_id"][row].as_py(), records["line"][row].as_py()
                raise source.error(f"the id {name[:80]!r} {problem}", line)

    def _refuse_flaws(self) -> None:
        for source in self.inputs.of_batch if self._strict else ():
            if source.flaws:
                raise source.flaws[0]


def _windows(tables: Iterator[pa.Table], most: int) -> Iterator[tuple[pa.Table, bool]]:
    """The records in tables of bounded size, each with whether it is the last."""
    waiting: list[pa.Table] = []
    lengths = np.empty(0, np.int64)
    for records in tables:
        waiting.append(records)
        lengths = np.concatenate([lengths, pc.binary_length(records["sequence"]).to_numpy()])
        while len(lengths) > most or lengths.sum() > CHUNK_RESIDUES:
            size = min(most, int(np.searchsorted(np.cumsum(lengths), CHUNK_RESIDUES, "right")))
            table = pa.concat_tables(waiting)
            ids = table["protein_id"]
            if ids[size] == ids[size - 1]:  # Neighbouring records of one protein stay together.
                others = np.flatnonzero(pc.not_equal(ids[:size], ids[size]).to_numpy())
                size = int(others[-1]) + 1 if len(others) else size
            yield table.slice(0, size).combine_chunks(), False
            waiting, lengths = [table.slice(size)], lengths[size:]
    if len(lengths):
        yield pa.concat_tables(waiting).combine_chunks(), True


def _parts(
    records: pa.Table, ordinals: np.ndarray, first_ordinal: int, size: int
) -> Iterator[tuple[pa.Table, np.ndarray, int]]:
    """A window in chunks of `size` proteins, each with all their records, their ordinals and the first new one."""
    parts = np.maximum(ordinals - first_ordinal, 0) // size
    if not parts.any():
        yield records, ordinals, first_ordinal
        return
    order = np.argsort(parts, kind="stable")
    for part, rows in enumerate(np.split(order, np.flatnonzero(np.diff(parts[order])) + 1)):
        yield records.take(rows), ordinals[rows], first_ordinal + part * size
