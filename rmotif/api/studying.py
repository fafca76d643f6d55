"""The verb that reruns the papers' experiments."""

from typing import TYPE_CHECKING

from rmotif.api.base import Verbs
from rmotif.errors import RmotifError

if TYPE_CHECKING:
    from rmotif.studies.results import Study


class Studying(Verbs):
    def study(
        self, name: str, *, batch: str | None = None, folds: int = 3, seed: int = 0, threads: int | None = None
    ) -> "Study":
        """Rerun a paper's experiments on the reference batch, leaving the database as it is.

        `name` is "rules", which tests on `batch` or else on a held-out part of the reference, or "motifs", which
        cross-validates in `folds` folds.
        """
        from rmotif.resources import granted_threads
        from rmotif.store.connection import connect

        if name not in ("motifs", "rules"):
            raise RmotifError(f"There is no study {name!r}. Choose motifs or rules.")
        if name == "motifs" and batch is not None:
            raise RmotifError("The motif study cross-validates on the reference, and takes no batch.")
        if folds < 2:
            raise RmotifError("Cross-validation needs at least 2 folds.")
        threads = threads or granted_threads()
        with connect(self.path) as connection:
            if name == "rules":
                from rmotif.studies.rules import study_rules

                return study_rules(connection, batch, seed, threads, self.progress)
            from rmotif.studies.motifs import study_motifs

            return study_motifs(connection, folds, seed, threads, self.progress)
