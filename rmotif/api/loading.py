"""The verbs that bring proteins and vocabularies in."""

import os
from typing import TYPE_CHECKING

from rmotif.api.base import REFERENCE, File, Verbs
from rmotif.errors import RmotifError

if TYPE_CHECKING:
    from rmotif.store.loading import Loaded


class Loading(Verbs):
    def load(
        self, *files: File, batch: str | None = None, replace: bool = False, taxon: str | int | None = None
    ) -> "Loaded":
        """Add the files to a batch, or replace it with them, all or nothing. Vocabularies need no batch."""
        from rmotif.readers.inputs import open_inputs
        from rmotif.store.connection import connect, transaction
        from rmotif.store.loading import load_inputs

        if not files:
            raise RmotifError("Name the files to load.")
        with open_inputs(files) as inputs, connect(self.path, write=True) as connection, transaction(connection):
            return load_inputs(connection, inputs, batch, replace=replace, progress=self.progress, taxon=taxon)

    def restore(self, batch: str = f"{REFERENCE}-previous") -> str:
        """Put a batch that was set aside back in its place, and set aside the one that is there. Returns its name."""
        from rmotif.store.connection import connect, transaction
        from rmotif.store.replacing import restore

        with connect(self.path, write=self.path.exists()) as connection, transaction(connection):
            name, displaced = restore(connection, batch)
        kept = f" The one that it replaces is kept as {displaced!r}." if displaced else ""
        advice = " Run `rmotif train` to learn from it." if name == REFERENCE else ""
        self.progress.note(f"Restored the batch {name!r}.{kept}{advice}")
        return name

    def fetch(
        self,
        query: str | None = None,
        *,
        batch: str | None = None,
        vocabularies: bool | None = None,
        mirror: str | None = None,
    ) -> "Loaded":
        """Download Swiss-Prot and the vocabularies as the reference, or a UniProt query as `batch`.

        This replaces what an earlier fetch brought to the batch, and keeps the user's own additions.
        """
        from rmotif.fetching.fetch import fetch
        from rmotif.fetching.search import SWISS_PROT

        if query is not None and not query.strip():
            raise RmotifError("The query is empty. Give one such as proteome:UP000000625, or none for Swiss-Prot.")
        if query and not batch:
            raise RmotifError("--query needs --batch NAME, so that its result does not replace the reference.")
        return fetch(
            self.path,
            query or SWISS_PROT,
            batch or REFERENCE,
            mirror=mirror or os.environ.get("RMOTIF_MIRROR"),
            with_vocabularies=query is None if vocabularies is None else vocabularies,
            progress=self.progress,
        )
