"""What every verb of the API shares."""

import os
from pathlib import Path
from typing import Self

from rmotif.progress import Progress

DEFAULT_PATH = Path("db/rmotif.duckdb")
REFERENCE = "reference"

File = str | os.PathLike[str]


class Verbs:
    """Each verb opens the file for as long as it works, so an idle object locks nobody out."""

    def __init__(self, path: File | None = None, *, progress: Progress | None = None) -> None:
        self.path = Path(path or os.environ.get("RMOTIF_DB") or DEFAULT_PATH).expanduser().absolute()
        self.progress = progress or Progress()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        pass
