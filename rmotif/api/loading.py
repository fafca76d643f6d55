"""The verbs that bring proteins and vocabularies in."""

from typing import TYPE_CHECKING

from rmotif.api.base import File, Verbs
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
