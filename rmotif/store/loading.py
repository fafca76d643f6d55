"""Loading files into a batch."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from rmotif.constants import REFERENCE, File
from rmotif.errors import RmotifError
from rmotif.progress import Progress
from rmotif.readers.chunks import Chunk
from rmotif.readers.formats import NAME_TABLE
from rmotif.readers.inputs import Inputs, open_inputs
from rmotif.readers.reading import CHUNK_PROTEINS, Reading
from rmotif.store import batches, names, non_enzymes, replacing, taxa, vocabularies
from rmotif.store.connection import Connection, connect, transaction
from rmotif.store.statements import statement
from rmotif.store.streaming import small_cache

_BYTES_IN_A_SECOND = 5_000_000
_PIPE_BYTES = 25_000_000
_FATES = {
    "transferred": "Transferred EC numbers, mapped to their present ones",
    "split": "EC numbers that ENZYME has split into several, kept as given",
    "deleted": "EC numbers that ENZYME has deleted, kept as given",
}


@dataclass(frozen=True)
class Loaded:
    """`proteins` to `hits` count the whole batch afterwards. `batch` is None for vocabularies alone."""

    batch: str | None = None
    proteins: int = 0
    enzymes: int = 0
    sites: int = 0
    hits: int = 0
    added: int = 0
    repeated: int = 0
    vocabularies: tuple[str, ...] = ()


def load_files(
    path: Path, files: Sequence[File], batch: str | None, *, replace: bool, progress: Progress, taxon: str | int | None
) -> Loaded:
    if not files:
        raise RmotifError("Name the files to load.")
    with open_inputs(files) as inputs, ExitStack() as stack:
        for source in inputs.proteins[:1]:
            source.read_early()  # While the database opens.
        connection = stack.enter_context(connect(path, write=True, seconds=seconds_to_load(inputs)))
        stack.enter_context(transaction(connection))
        loaded = load_inputs(connection, inputs, batch, replace=replace, progress=progress, taxon=taxon)
        if loaded.batch == REFERENCE and (question := non_enzymes.open_question(connection)):
            progress.note(question)
        if loaded.vocabularies or loaded.batch == REFERENCE:
            names.refresh(connection)
        return loaded


def seconds_to_load(inputs: Inputs) -> float:
    """Roughly, and rather more than less."""
    sizes = [_PIPE_BYTES if source.size is None else source.size for source in inputs.of_batch]
    return sum(sizes) / _BYTES_IN_A_SECOND


def load_inputs(
    connection: Connection,
    inputs: Inputs,
    batch: str | None,
    *,
    replace: bool,
    progress: Progress,
    taxon: str | int | None = None,
    chunk_size: int = CHUNK_PROTEINS,
    keep_additions: bool = False,
) -> Loaded:
    """Add the inputs to `batch`, or replace it with them, inside the caller's transaction."""
    if not batch and inputs.of_batch and all(source.format is NAME_TABLE for source in inputs.of_batch):
        batch = REFERENCE
    if inputs.of_batch and not (batch and batch.strip()):
        raise RmotifError(f"{inputs.of_batch[0].name} belongs in a batch. Name one with --batch NAME.")
    for source in inputs.vocabularies:
        vocabularies.store(connection, source)
        release = f", release {source.release}" if source.release else ""
        progress.note(" ".join([f"{source.format.name}: {source.records:,} rows{release}.", *source.notes()]))
    formats = tuple(source.format.name for source in inputs.vocabularies)
    if not batch or not inputs.of_batch:
        return Loaded(vocabularies=formats)

    old_key = batches.find(connection, batch)
    if old_key is None or replace:
        inputs = inputs.standing_alone()
    if not inputs.proteins and (old_key is None or replace):
        side = inputs.sides[0]
        raise side.error(f"this file ({side.format.name}) holds no proteins of its own. Give their FASTA file too.")
    reading = Reading(inputs, taxa.known(connection), chunk_proteins=chunk_size, strict=batch == REFERENCE)
    load = _Load(connection, reading, batch, progress)
    with small_cache(connection):
        key, added = load.add_to(old_key) if old_key is not None and not replace else load.afresh(taxon)
    if key == old_key and taxon is not None:
        load.set_taxon(key, taxon)
    taxa.refresh(connection, reading.taxonomy)
    if old_key is not None and key != old_key:
        key = load.replace(old_key, key, keep_additions)

    if batch == REFERENCE:
        non_enzymes.note_tables(connection, inputs.sides)

    size = batches.counts(connection, key)
    progress.note(
        f"Batch {batch!r}: {size.proteins:,} proteins{f' ({added:,} new)' if added != size.proteins else ''}, "
        f"{size.enzymes:,} with EC numbers; {size.sites:,} sites, {size.hits:,} InterPro hits."
    )
    return Loaded(batch, size.proteins, size.enzymes, size.sites, size.hits, added, reading.repeated, formats)


@dataclass(frozen=True)
class _Load:
    connection: Connection
    reading: Reading
    batch: str
    progress: Progress

    def afresh(self, taxon: str | int | None) -> tuple[int, int]:
        """Load a new batch. Returns its key and its number of proteins."""
        key, added = batches.create(self.connection, self.batch), 0
        with ThreadPoolExecutor(1) as writer:  # Stores one chunk while the next is read.
            storing = writer.submit(bool)
            for chunk in self._watched(self.reading.chunks()):
                storing.result()
                storing = writer.submit(batches.store_chunk, self.connection, key, chunk)
                added += len(chunk)
            storing.result()
        if taxon is not None:
            self.set_taxon(key, taxon)
        batches.finish(self.connection, key, self.reading.inputs)
        self._tell(key, 0)
        return key, added

    def add_to(self, key: int) -> tuple[int, int]:
        """Add to a batch what it lacks. Returns its key and the number of new proteins."""
        before = batches.counts(self.connection, key)
        number, added, outdated, named = before.next_chunk, 0, False, False
        stored = batches.stored_record_tables(self.connection, key)
        for chunk in self._watched(self.reading.chunks(stored, before.next_source)):
            change = batches.store_rows(self.connection, key, chunk)
            if change.anything:
                batches.record_chunk(self.connection, key, number, chunk)
                number += 1
            added, outdated = added + len(chunk), outdated or change.evidence
            named = named or change.names
        if number > before.next_chunk or named:
            batches.finish(self.connection, key, self.reading.inputs, before.next_source)
        if number > before.next_chunk and self.batch == REFERENCE:
            self.progress.note("Run `rmotif train` to learn from the additions.")
        if added or outdated:
            self._outdate_calls(key)
        self._tell(key, before.next_source)
        return key, added

    def set_taxon(self, key: int, taxon: str | int) -> None:
        taxon_id = self.reading.taxonomy.find(taxon)
        taxa.store(self.connection, self.reading.taxonomy.rows([taxon_id]))
        change = "UPDATE stored_batches SET taxon_id = $1 WHERE batch_key = $2 AND taxon_id IS DISTINCT FROM $1"
        if self.connection.execute(change, [taxon_id, key]).fetchall()[0][0]:
            self._outdate_calls(key)

    def replace(self, old_key: int, new_key: int, keep_additions: bool) -> int:
        """Put the new batch in the old one's place. Returns the key of the one that holds the name."""
        connection, inputs = self.connection, self.reading.inputs
        if keep_additions:
            shift = len(inputs.of_batch)
            for note in replacing.carry_additions(connection, old_key, new_key, shift, self.reading.taxonomy):
                self.progress.note(note)
            batches.finish(connection, new_key, Inputs([], [], []))
        if replacing.has_same_content(connection, old_key, new_key):
            replacing.keep_old(connection, old_key, new_key)
            return old_key
        if self.batch != REFERENCE and not keep_additions:
            batches.delete(connection, old_key)
            return new_key
        name = replacing.set_aside(connection, old_key, self.batch)
        advice = "To add files to the reference instead, use `rmotif load FILE --batch reference`, then `rmotif train`."
        self.progress.note(
            f"The earlier {self.batch!r} is kept as batch {name!r}: `rmotif load --restore {name}` brings it back, "
            f"and `rmotif drop {name}` frees its space." + ("" if keep_additions else f" {advice}")
        )
        return new_key

    def _watched(self, chunks: Iterator[Chunk]) -> Iterator[Chunk]:
        inputs, shown = self.reading.inputs, 0
        with self.progress.task("Loading", inputs.size, "" if inputs.size else "proteins") as advance:
            for chunk in chunks:
                self._require_ec_columns()
                yield chunk
                done = inputs.consumed if inputs.size else shown + len(chunk)
                advance(done - shown)
                shown = done

    def _require_ec_columns(self) -> None:
        """Training would take every protein of such a table for a non-enzyme."""
        for source in self.reading.inputs.proteins:
            if self.batch == REFERENCE and source.lacks_ec_column:
                raise source.error("the table has no 'EC number' column, which a reference needs. Add or rename it.")

    def _outdate_calls(self, key: int) -> None:
        if self.connection.execute("FROM runs WHERE batch_key = ? AND state = 'current'", [key]).fetchall():
            self.progress.note(f"The batch's calls are out of date. Renew them: rmotif annotate --batch {self.batch}")
        batches.outdate_calls(self.connection, key)

    def _tell(self, key: int, first_source: int) -> None:
        for note in self.reading.notes():
            self.progress.note(note)
        sources = {"batch_key": key, "first_source": first_source}
        for fate, numbers in self.connection.execute(statement("loading/retired_ecs"), sources).fetchall():
            more = f" and {len(numbers) - 10:,} more (see the view protein_ecs)" if len(numbers) > 10 else ""
            self.progress.note(f"{_FATES[fate]}: {', '.join(sorted(numbers)[:10])}{more}.")
