"""Annotating many genomes, a batch each. They travel in packs of about a chunk, which share its fixed costs.

A genome is read whole before any of it is stored or written, so a bad one leaves nothing.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.errors import RmotifError
from rmotif.readers.inputs import open_inputs
from rmotif.readers.reading import Reading
from rmotif.running import genome_batches, jobs
from rmotif.running.feeds import Feeds
from rmotif.running.genome_batches import Placed
from rmotif.running.genome_files import find_genomes
from rmotif.running.output import Output
from rmotif.running.request import Done, GenomeOutcome
from rmotif.schemas import CALLS, ORDER, TAXA, Annotated
from rmotif.store import batches, taxa
from rmotif.store.connection import transaction
from rmotif.store.statements import statement
from rmotif.store.writer import ROW_GROUP, Writer
from rmotif.writers import tables
from rmotif.writers.calls import EXTENSIONS
from rmotif.writers.destination import as_destination, choose_format, refuse_to_replace

MOST_PROTEINS = 300_000  # In one genome.
_MOST_IN_A_PACK = 64
_UNCHANGED_WEIGHS = 3_000  # Proteins that an unchanged genome is taken to have, for filling a pack.


@dataclass
class Pack:
    genomes: list[Placed] = field(default_factory=list)
    taxa: list[pa.Table] = field(default_factory=list)  # Those first met in it, even by a genome that then failed.
    queries: pa.Table | None = None
    is_last: bool = False


class GenomeRun:
    def __init__(self, feeds: Feeds) -> None:
        self._feeds, self._request, self._store = feeds, feeds.request, feeds.store
        self._outcomes: list[GenomeOutcome] = []
        request, destination = feeds.request, as_destination(feeds.request.output)
        if (
            request.output is not None
            and choose_format(destination, request.format, EXTENSIONS) not in tables.EXTENSIONS
        ):
            raise RmotifError(
                "With --genomes, the output is one table. For a file of each genome, annotate them without it, and "
                "then run `rmotif export --batch '*' --format FORMAT -o FOLDER`."
            )
        genomes = find_genomes(request.files, feeds.progress)
        refuse_to_replace(destination, [file for genome in genomes for file in genome.found])
        with self._store.session(write=False) as connection:
            stored = genome_batches.read_stored(connection, feeds.conditions) if request.store else []
        self._waiting = genome_batches.place(stored, genomes, request.replace, request.genetic_code)[::-1]
        self._total = len(genomes)

    def advice(self) -> str:
        kept = sum(not genome.error for genome in self._outcomes) * self._request.store
        return f" {kept:,} of {self._total:,} genomes are stored, and the same command does the rest." if kept else ""

    def packs(self) -> Iterator[Pack]:
        conditions = self._feeds.conditions
        assumed = self._feeds.taxonomy.lineage(conditions.taxon_id) or None, conditions.fragments
        while self._waiting:
            pack, size = Pack(), 0
            while self._waiting and size < self._request.chunk_size and len(pack.genomes) < _MOST_IN_A_PACK:
                pack.genomes.append(placed := self._waiting.pop())
                try:
                    self._prepare(placed, pack)
                except (RmotifError, OSError) as error:
                    problem = f"{error.filename}: {error.strerror}." if isinstance(error, OSError) else str(error)
                    placed.outcome, placed.error, placed.chunks, placed.sources = "failed", problem, [], []
                size += _UNCHANGED_WEIGHS if placed.outcome == "unchanged" else sum(map(len, placed.chunks))
            queries = [chunk.queries(*assumed) for placed in pack.genomes for chunk in placed.chunks if len(chunk)]
            pack.queries = pa.concat_tables(queries).combine_chunks() if queries else None
            pack.is_last = not self._waiting
            yield pack

    def drain(
        self, results: Iterator[tuple[Pack, Annotated | None]], output: Output, done: Done
    ) -> tuple[GenomeOutcome, ...]:
        progress = self._feeds.progress
        with progress.task("Annotating", self._total, "genomes") as advance:
            for pack, annotated in results:
                shared = list(zip(pack.genomes, _shared_out(pack, annotated), strict=True))
                self._keep(pack, [(placed, made) for placed, made in shared if made or placed.sources])
                earlier, parts = self._earlier_calls(pack), []
                for placed, made in shared:
                    proteins = 0
                    if made:
                        ids = pa.concat_tables(chunk.proteins.select(["protein_id", "note"]) for chunk in placed.chunks)
                        parts.append((placed.name, ids, made.calls))
                        proteins = len(ids)
                    elif placed.outcome == "unchanged":
                        parts.append((placed.name, *earlier[placed.name]))
                        proteins = len(parts[-1][1])
                        done.resumed += proteins
                    for note in [f"{placed.name} failed. {placed.error}"] if placed.error else placed.notes:
                        progress.note(note)
                    outcome = GenomeOutcome(placed.name, placed.genome.files, placed.outcome, proteins, placed.error)
                    self._outcomes.append(outcome)
                if parts:
                    _write(parts, output, done)
                advance(len(pack.genomes))
        return tuple(self._outcomes)

    def _prepare(self, placed: Placed, pack: Pack) -> None:
        """Decide what the genome needs, and read no more than that."""
        old, files, feeds = placed.old, placed.genome.files, self._feeds
        placed.digest = genome_batches.files_digest(files, self._request.genetic_code)
        if not (old and old.files_digest == placed.digest and {*map(str, files)} <= {*old.locations}):
            self._read(placed, pack)
            if old is None:
                return
            if old.fingerprint != batches.fingerprint(chunk.digest for chunk in placed.chunks):
                self._refuse_to_lose(placed, old)
                placed.outcome = "changed"
                return
        placed.outcome = "renewed" if old.run_key is None else "unchanged"
        if placed.outcome == "unchanged":
            placed.chunks = []
        elif not placed.chunks:
            stored = jobs.from_batch(self._store, old.key, feeds.taxonomy, feeds.conditions, MOST_PROTEINS, 0)
            placed.chunks = [job.chunk for job in stored]

    def _read(self, placed: Placed, pack: Pack) -> None:
        with open_inputs(placed.genome.files, self._request.genetic_code) as inputs:
            inputs = inputs.standing_alone()
            if not inputs.proteins:
                source = (*inputs.sides, *inputs.vocabularies)[0]
                raise source.error(f"this file ({source.format.name}) holds no proteins, and none are beside it.")
            reading = Reading(inputs, self._feeds.taxonomy)
            for chunk in reading.chunks(streamed=True):
                pack.taxa.append(chunk.taxa)
                placed.chunks.append(chunk)
                if chunk.first_ordinal + len(chunk) > MOST_PROTEINS:
                    problem = f"more than {MOST_PROTEINS:,} proteins are no genome. Annotate them without --genomes."
                    raise inputs.proteins[0].error(problem)
            placed.sources, placed.notes = inputs.of_batch, reading.notes()

    def _refuse_to_lose(self, placed: Placed, old: genome_batches.Stored) -> None:
        folders = {placed.genome.folder, Path(old.locations[0]).parent} if old.locations else set()
        for location in () if self._request.replace else old.locations:
            file = Path(location)
            if file not in placed.genome.found and (file.exists() or file.parent not in folders):
                raise RmotifError(
                    f"Its files have changed, and its batch also holds what was loaded from {location}. "
                    "Pass --replace to let that go."
                )

    def _keep(self, pack: Pack, annotated: list[tuple[Placed, Annotated | None]]) -> None:
        writer, feeds = self._store, self._feeds
        met = pa.concat_tables([TAXA.empty_table(), *pack.taxa])
        if not (isinstance(writer, Writer) and (annotated or len(met))):
            return
        with writer.session() as connection, transaction(connection):
            writer.merge_small_row_groups(pack.queries is None or len(pack.queries) < ROW_GROUP)
            taxa.store(connection, met)
            if feeds.conditions.taxon_id:
                taxa.store(connection, feeds.taxonomy.rows([feeds.conditions.taxon_id]))
            genome_batches.store(connection, annotated, feeds.conditions)
            if len(self._outcomes) + len(pack.genomes) == self._total:  # Until then, reading changes the taxonomy.
                taxa.refresh(connection, feeds.taxonomy)

    def _earlier_calls(self, pack: Pack) -> dict[str, tuple[pa.Table, pa.Table]]:
        """The proteins and the calls of its unchanged genomes."""
        keys = {
            placed.name: placed.old.run_key for placed in pack.genomes if placed.old and placed.outcome == "unchanged"
        }
        if not keys:
            return {}
        with self._store.session(write=False) as connection:
            rows = connection.sql(statement("running/genome_calls"), params=[list(keys.values())]).to_arrow_table()
        found = {}
        for name, run_key in keys.items():
            calls = rows.filter(pc.equal(rows["run_key"], run_key)).sort_by(ORDER)
            firsts = np.unique(calls["row"].to_numpy(), return_index=True)[1]
            found[name] = calls.select(["protein_id", "note"]).take(firsts), calls.select(CALLS.names).cast(CALLS)
        return found


def _shared_out(pack: Pack, annotated: Annotated | None) -> Iterator[Annotated | None]:
    """Each genome's part of the pack's calls, with rows counted from its own first protein."""
    first = 0
    for placed in pack.genomes:
        last = first + sum(map(len, placed.chunks))
        yield Annotated(*(_between(rows, first, last) for rows in annotated)) if annotated and last > first else None
        first = last


def _between(rows: pa.Table, first: int, last: int) -> pa.Table:
    places = rows["row"].to_numpy()
    start, end = places.searchsorted([first, last])
    return rows[start:end].set_column(0, "row", pa.array(places[start:end] - first))


def _write(parts: list[tuple[str, pa.Table, pa.Table]], output: Output, done: Done) -> None:
    """Each part is a batch's name, proteins and calls."""
    names, proteins, calls = zip(*parts, strict=True)
    sizes = [*map(len, proteins)]
    firsts = np.repeat(np.cumsum([0, *sizes[:-1]], dtype=np.int32), [*map(len, calls)])
    rows = pa.concat_tables(calls).combine_chunks()
    rows = rows.set_column(0, "row", pa.array(rows["row"].to_numpy() + firsts))
    batch_of = pa.array(names).take(np.repeat(np.arange(len(names)), sizes))
    output.write_rows(pa.concat_tables(proteins).combine_chunks(), rows, batch_of)
    done.add(rows, sum(sizes))
