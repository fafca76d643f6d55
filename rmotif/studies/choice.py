"""Running a study by its name."""

from pathlib import Path

from rmotif.errors import RmotifError
from rmotif.progress import Progress
from rmotif.resources import granted_threads
from rmotif.store.connection import connect
from rmotif.studies.results import Study


def study(
    path: Path, name: str, batch: str | None, folds: int, seed: int, threads: int | None, progress: Progress
) -> Study:
    if name not in ("motifs", "rules"):
        raise RmotifError(f"There is no study {name!r}. Choose motifs or rules.")
    if name == "motifs" and batch is not None:
        raise RmotifError("The motif study cross-validates on the reference, and takes no batch.")
    if folds < 2:
        raise RmotifError("Cross-validation needs at least 2 folds.")
    threads = threads or granted_threads()
    with connect(path) as connection:
        if name == "rules":
            from rmotif.studies.rules import study_rules

            return study_rules(connection, batch, seed, threads, progress)
        from rmotif.studies.motifs import study_motifs

        return study_motifs(connection, folds, seed, threads, progress)
