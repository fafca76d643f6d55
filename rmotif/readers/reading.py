"""The stream that loading and annotating share: clean, distinct, numbered proteins in chunks of bounded size."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.errors import InputError
from rmotif.readers.chunks import Chunk, to_chunk
from rmotif.readers.cleaning import clean
from rmotif.readers.inputs import Inputs
from rmotif.readers.openings import Holds
from rmotif.readers.records import Columns, SideRecord, in_groups, to_columns, with_columns
from rmotif.readers.repeats import Numbered, Numbering
from rmotif.readers.side_data import SideData
from rmotif.readers.source import Source
from rmotif.readers.taxonomy import Taxonomy

CHUNK_PROTEINS = 16_384
CHUNK_RESIDUES = 8_000_000


class Reading:
    """One pass over the inputs. Where chunks part depends on the records alone, so a second pass gives the same."""

    def __init__(self, inputs: Inputs, taxonomy: Taxonomy, *, chunk_proteins: int = CHUNK_PROTEINS) -> None:
        self.inputs, self.taxonomy = inputs, taxonomy
        self.repeated = 0
        self._chunk_proteins = chunk_proteins
        self._numbering = Numbering()
        self._notes: list[str] = []

    def chunks(self, stored: Iterable[pa.Table] = (), first_source: int = 0) -> Iterator[Chunk]:
        """The chunks. To add to a batch, pass its proteins in order as `stored`: side data can join those too."""
        with ExitStack() as stack:
            sides = stack.enter_context(closing(SideData(self.inputs.sides))) if self.inputs.sides else None
            for records in stored:
                ordinals = self._number(records).ordinals
                if sides:
                    yield to_chunk(sides.join(records), ordinals, self._numbering.count, -1, self.taxonomy)
            for number, (records, is_last) in enumerate(self._regrouped(self._record_tables(first_source))):
                first_ordinal = self._numbering.count
                numbered = self._number(records)
                self._refuse_conflicts(records, numbered, first_source)
                self.repeated += len(records) - int(numbered.is_new.sum())
                if sides:
                    records = sides.join(records)
                    if is_last:
                        sides.refuse_unjoined()
                yield to_chunk(records, numbered.ordinals, first_ordinal, number, self.taxonomy)
            if sides:
                sides.refuse_unjoined()
                self._notes += sides.notes()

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
                lacks = "".join(f", only {count:,} {what}" for what, count in source.left_out.items())
                raise source.error(f"the file holds no proteins{lacks}. Check the step that wrote it.")

    def _as_read(self, source: Source) -> Iterator[pa.Table]:
        for records, organisms, choices in source.read() if source.format.in_columns else _in_columns(source):
            if any(organisms):
                taxon_ids = [self.taxonomy.meet(organism) if organism else None for organism in organisms]
                with source.parsing("a taxon id"):
                    records = with_columns(records, taxon_id=pa.array(taxon_ids, pa.int32()).take(choices))
                names = pa.array([organism and organism.name for organism in organisms], pa.string())
                records = with_columns(records, organism=pc.coalesce(records["organism"], names.take(choices)))
            if len(records):
                yield records

    def _regrouped(self, tables: Iterable[pa.Table]) -> Iterator[tuple[pa.Table, bool]]:
        """The records in tables of a chunk's size, each with whether it is the last."""
        waiting: list[pa.Table] = []
        lengths = np.empty(0, np.int64)
        for records in tables:
            waiting.append(records)
            lengths = np.concatenate([lengths, pc.binary_length(records["sequence"]).to_numpy()])
            while len(lengths) > self._chunk_proteins or lengths.sum() > CHUNK_RESIDUES:
                size = min(self._chunk_proteins, int(np.searchsorted(np.cumsum(lengths), CHUNK_RESIDUES, "right")))
                table = pa.concat_tables(waiting)
                yield table.slice(0, size).combine_chunks(), False
                waiting, lengths = [table.slice(size)], lengths[size:]
        if len(lengths):
            yield pa.concat_tables(waiting).combine_chunks(), True

    def _number(self, records: pa.Table) -> Numbered:
        ids, sequences = (records[name].cast(pa.binary()).to_pylist() for name in ("protein_id", "sequence"))
        return self._numbering.number(ids, sequences)

    def _refuse_conflicts(self, records: pa.Table, numbered: Numbered, first_source: int) -> None:
        if numbered.conflicts.any():
            row = int(np.argmax(numbered.conflicts))
            raise InputError(
                self.inputs.proteins[records["source_key"][row].as_py() - first_source].name,
                f"the id {records['protein_id'][row].as_py()[:80]!r} is already in this batch with a different "
                "sequence. Rename one of the two, or keep them in separate batches.",
                records["line"][row].as_py(),
            )


def _in_columns(source: Source) -> Iterator[Columns]:
    records = source.read()
    for group in in_groups(records if source.format.holds is Holds.PROTEINS else map(SideRecord.as_protein, records)):
        with source.parsing("a record at or after this place", group[0].line):
            columns = to_columns(group)
        yield columns
