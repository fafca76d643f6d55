"""Enzyme (EC) numbers for proteins, from reactive motifs and InterPro rules."""

import os

from rmotif.database import Database
from rmotif.errors import RmotifError
from rmotif.progress import Progress
from rmotif.version import __version__

__all__ = ["Database", "RmotifError", "__version__", "open"]


def open(path: str | os.PathLike[str] | None = None, *, progress: Progress | None = None) -> Database:
    """The database at `path`, else at $RMOTIF_DB, else at db/rmotif.duckdb. The first verb that writes creates it."""
    return Database(path, progress=progress)
