"""The Python API: one method for each verb, which hands over to the module that does the work.

Those modules are imported when they are called, so that every command starts quickly.
"""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Self

from rmotif.constants import REFERENCE, File
from rmotif.progress import Interruptible, Progress

if TYPE_CHECKING:
    import pyarrow as pa
    from duckdb import DuckDBPyRelation

    from rmotif.demo import Demo
    from rmotif.reports.evaluation import Evaluation
    from rmotif.reports.explanation import Explanation
    from rmotif.reports.rows import Rows
    from rmotif.rules.settings import RuleSettings
    from rmotif.running.request import Summary
    from rmotif.store.dropping import Dropped
    from rmotif.store.inventory import Inventory
    from rmotif.store.loading import Loaded
    from rmotif.store.selection import Wanted
    from rmotif.studies.results import Study
    from rmotif.training.transaction import TrainingSummary

DEFAULT_PATH = Path("db/rmotif.duckdb")

Parameters = Sequence[object] | Mapping[str, object] | None


class Database:
    """One rmotif database. Each verb opens the file for as long as it works, so an idle object locks nobody out.

    Where `batch` selects among stored batches, it is a name, a pattern such as "*", or a list of them.
    """

    def __init__(self, path: File | None = None, *, progress: Progress | None = None) -> None:
        self.path = Path(path or os.environ.get("RMOTIF_DB") or DEFAULT_PATH).expanduser().absolute()
        self.progress: Progress = Interruptible(progress or Progress())

    def __repr__(self) -> str:
        return f"rmotif.open({str(self.path)!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        pass

    def demo(self) -> Demo:
        """Train on the sample, annotate its queries and score them. Refuses a database that holds real work."""
        from rmotif.demo import run_demo

        return run_demo(self.path, self.progress)

    def fetch(
        self,
        query: str | None = None,
        *,
        batch: str | None = None,
        vocabularies: bool | None = None,
        mirror: str | None = None,
    ) -> Loaded:
        """Download Swiss-Prot and the vocabularies as the reference, or a UniProt query as `batch`.

        This replaces what an earlier fetch brought to the batch, and keeps the user's own additions.
        """
        from rmotif.fetching.fetch import fetch

        return fetch(self.path, query, batch, mirror=mirror, with_vocabularies=vocabularies, progress=self.progress)

    def load(
        self, *files: File, batch: str | None = None, replace: bool = False, taxon: str | int | None = None
    ) -> Loaded:
        """Add the files to a batch, or replace it with them, all or nothing. Vocabularies need no batch."""
        from rmotif.store.loading import load_files

        return load_files(self.path, files, batch, replace=replace, progress=self.progress, taxon=taxon)

    def restore(self, batch: str = f"{REFERENCE}-previous") -> str:
        """Put a batch that was set aside back in its place, and set aside the one that is there. Returns its name."""
        from rmotif.store.replacing import restore

        return restore(self.path, batch, self.progress)

    def train(
        self,
        *files: File,
        preset: str = "default",
        rules: RuleSettings | None = None,
        include_fragments: bool = False,
        include_unreviewed: bool = False,
        non_enzymes: bool = False,
        threads: int | None = None,
        memory: str | int | None = None,
    ) -> TrainingSummary:
        """Make the files the batch `reference`, and learn from it. After an error, both stay as they were.

        `rules` are the miner's settings, in place of those of the `preset`. `non_enzymes` says that the reference's
        FASTA files without EC numbers hold non-enzymes.
        """
        from rmotif.rules import settings as presets
        from rmotif.training.settings import TrainingSettings
        from rmotif.training.transaction import train

        settings = TrainingSettings(include_fragments, include_unreviewed, rules=rules or presets.preset(preset))
        return train(self.path, files, settings, threads, self.progress, memory=memory, non_enzymes=non_enzymes)

    def annotate(
        self,
        *files: File,
        batch: str | None = None,
        genomes: bool = False,
        taxon: str | int | None = None,
        genetic_code: int | None = None,
        fast: bool = False,
        fragments: bool = False,
        output: File | None = None,
        format: str | None = None,
        min_confidence: float | None = None,
        one_row_per_protein: bool = False,
        template: File | None = None,
        store: bool = True,
        replace: bool = False,
        threads: int | None = None,
        memory: str | int | None = None,
        cluster: str | None = None,
        chunk_size: int | None = None,
    ) -> Summary:
        """Annotate the proteins in `files`, or the loaded `batch`. The summary's `calls()` are an Arrow table.

        With `genomes`, `files` are files or folders, and each genome becomes a batch. One that cannot be read does not
        stop the rest: the summary's `genomes` and `failed` tell. `genetic_code` is NCBI's translation table, for a
        GFF3 that names none.

        `fast` searches less deeply, for huge batches. `fragments` takes proteins that the input does not mark either
        way for parts of their genes, as in a metagenome.

        Calls are also written to `output` if it is given; `-` is standard output. `memory` is bytes, or text such
        as "4GB". `cluster` is a Dask scheduler's address, or "local". An interrupted run goes on where it stopped.
        """
        options = {name: value for name, value in locals().items() if name != "self" and value is not None}
        from rmotif.running.pipeline import annotate
        from rmotif.running.request import Request

        return annotate(self.path, Request(**options), self.progress)

    def explain(self, protein_id: str, batch: Wanted = None) -> Explanation:
        """The calls on a stored protein with their relatives, sites and rules, and the EC numbers that competed."""
        from rmotif.reports.explanation import explain
        from rmotif.store.connection import connect

        with connect(self.path) as connection:
            return explain(connection, protein_id, batch)

    def find(
        self,
        query: str,
        batch: Wanted = None,
        output: File | None = None,
        *,
        format: str | None = None,
        min_confidence: float | None = None,
    ) -> Rows:
        """Calls, runners-up and pseudoenzymes for an EC number, a class or words of a name, the likeliest first.

        By default it looks in all batches that have calls. `output` gets them too, as a table or as FASTA.
        """
        from rmotif.reports.finding import find

        return find(self.path, query, batch, output, format, min_confidence, self.progress)

    def pathways(
        self,
        batch: Wanted = None,
        output: File | None = None,
        *,
        format: str | None = None,
        pathway: str | Sequence[str] | None = None,
        steps: bool = False,
        min_confidence: float | None = None,
    ) -> Rows:
        """A row per batch and pathway or, with `steps`, per step. `output` gets them too; `-` is standard output.

        `pathway` chooses some by id or by words of their names. Calls below `min_confidence` do not make a step.
        """
        from rmotif.reports.pathways import pathways

        return pathways(self.path, batch, output, format, pathway, steps, min_confidence, self.progress)

    def evaluate(
        self,
        batch: Wanted = None,
        *,
        leave_out: int | str | None = None,
        blanks: str | None = None,
        threads: int | None = None,
    ) -> Evaluation | list[Evaluation]:
        """Score a batch's calls against its own EC numbers, annotating it first if need be. Several give a list.

        A protein with no EC number is a non-enzyme if it is a reviewed entry, and else is not scored. `blanks` says
        otherwise: "non-enzyme" or "unknown". With `leave_out`, a taxon's id or name, a model trained without that
        clade makes the calls, on the batch or else on the clade's reference proteins, and nothing is stored.
        """
        if leave_out is None:
            from rmotif.reports.evaluation import evaluate

            results = evaluate(self.path, batch, blanks, threads, self.progress)
        else:
            from rmotif.reports.leave_out import evaluate_without

            results = evaluate_without(self.path, leave_out, batch, blanks, threads, self.progress)
        return results if len(results) > 1 else results[0]

    def report(self, batch: Wanted = None, output: File | None = "report.html", *, blanks: str | None = None) -> None:
        """Write one HTML file on a batch, or one that compares several. Those with no calls are annotated first."""
        from rmotif.reports.page import report

        report(self.path, batch, output, blanks, self.progress)

    def export(
        self,
        what: str | None = None,
        output: File | None = None,
        *,
        format: str | None = None,
        batch: Wanted = None,
        min_confidence: float | None = None,
        one_row_per_protein: bool = False,
        template: File | None = None,
        clade: int | str | None = None,
        taxon: int | None = None,
    ) -> None:
        """Write `calls`, their `matrix` or `reactions`, `motifs`, `rules`, `transactions` or the `model`.

        Without `output` they go to standard output. The format follows the file's extension unless it is given, and
        `what` follows the format. A folder gets a file of calls for each batch.
        """
        from rmotif.exporting import Options, export

        options = Options(batch, min_confidence, one_row_per_protein, template, clade, taxon)
        export(self.path, what, output, format, options, self.progress)

    def study(
        self, name: str, *, batch: str | None = None, folds: int = 3, seed: int = 0, threads: int | None = None
    ) -> Study:
        """Rerun a paper's experiments on the reference batch, leaving the database as it is.

        `name` is "rules", which tests on `batch` or else on a held-out part of the reference, or "motifs", which
        cross-validates in `folds` folds.
        """
        from rmotif.studies.choice import study

        return study(self.path, name, batch, folds, seed, threads, self.progress)

    def sql(self, query: str, parameters: Parameters = None, *, write: bool = False) -> pa.Table:
        """The rows of a query, with `parameters` for its `?` or `$name` marks. Other statements need `write`."""
        with self.relation(query, parameters, write=write) as rows:
            return rows.to_arrow_table()

    def relation(
        self, query: str, parameters: Parameters = None, *, write: bool = False
    ) -> AbstractContextManager[DuckDBPyRelation]:
        """As `sql`, for a result too large to hold: a DuckDB relation that can be streamed within a `with`."""
        from rmotif.store.queries import relation

        return relation(self.path, query, parameters, write)

    def info(self) -> Inventory:
        """The batches, the model and the releases of their sources."""
        from rmotif.store.inventory import take_inventory

        return take_inventory(self.path)

    def drop(self, *batches: str, unfinished: bool = False, compact: bool = True) -> Dropped:
        """Remove batches and their calls, or only their `unfinished` work. With `compact`, the file shrinks."""
        from rmotif.store.dropping import drop

        return drop(self.path, batches, unfinished=unfinished, shrink=compact, progress=self.progress)
