"""The verb that gives proteins their EC numbers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rmotif.api.base import File, Verbs

if TYPE_CHECKING:
    from rmotif.running.request import Summary


class Annotating(Verbs):
    def annotate(
        self,
        *files: File,
        batch: str | None = None,
        taxon: str | int | None = None,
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

        Calls are also written to `output` if it is given; `-` is standard output. `memory` is bytes, or text such
        as "4GB". `cluster` is a Dask scheduler's address, or "local". An interrupted run goes on where it stopped.
        """
        from rmotif.readers.chunks import CHUNK_PROTEINS
        from rmotif.resources import granted_memory, granted_threads, parse_size
        from rmotif.running.pipeline import annotate
        from rmotif.running.request import Request

        request = Request(
            files=files,
            batch=batch,
            taxon=taxon,
            output=output,
            format=format,
            min_confidence=min_confidence,
            one_row_per_protein=one_row_per_protein,
            template=template,
            store=store,
            replace=replace,
            threads=granted_threads() if threads is None else threads,
            memory=granted_memory() if memory is None else min(parse_size(memory), granted_memory()),
            cluster=cluster,
            chunk_size=CHUNK_PROTEINS if chunk_size is None else chunk_size,
        )
        return annotate(self.path, request, self.progress)
