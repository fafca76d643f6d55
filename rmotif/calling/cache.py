"""A disposable copy of a model on disk, laid out to be memory-mapped: it opens at once, and processes share it."""

import mmap
import os
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import get_type_hints

import numpy as np
import pyarrow as pa
from platformdirs import user_cache_path

from rmotif.calling.model import CONTENT_TABLES
from rmotif.kernels.arrays import frozen
from rmotif.motifs.library import Library
from rmotif.version import __version__

_LAYOUT = 6  # Raise this whenever the library's arrays are derived differently.
_BYTES_KEPT = 4 * 2**30
_SUFFIX = ".rmotif-model"


def _folder(model_id: str) -> Path:
    root = Path(os.environ.get("RMOTIF_CACHE") or user_cache_path("rmotif"))
    return root / f"{model_id.encode().hex()}-{__version__}-{_LAYOUT}{_SUFFIX}"


def read(model_id: str) -> tuple[dict[str, pa.Table], Library] | None:
    folder = _folder(model_id)
    try:
        tables = {name: pa.ipc.open_file(pa.memory_map(str(folder / name))).read_all() for name in CONTENT_TABLES}
        parts = [
            part(*(_mapped(folder / f"{name}.{array}.npy") for array in part._fields))
            for name, part in get_type_hints(Library).items()
        ]
    except (OSError, ValueError, EOFError):
        return None
    with suppress(OSError):
        folder.touch()
    return tables, Library(*parts)


def _mapped(file: Path) -> np.ndarray:
    array = np.load(file, mmap_mode="r")
    if sys.platform == "linux":
        with suppress(OSError):  # Huge pages make the scan's scattered reads faster, where the kernel has them.
            array.base.madvise(mmap.MADV_HUGEPAGE)
    return frozen(array)


def write(model_id: str, tables: dict[str, pa.Table], library: Library) -> None:
    """Whole or not at all. Where there is no room or no permission, the model is only slower to open."""
    folder = _folder(model_id)
    with suppress(OSError):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(_SUFFIX, dir=folder.parent) as draft:
            for name, table in tables.items():
                with pa.ipc.new_file(str(Path(draft, name)), table.schema) as file:
                    file.write_table(table.combine_chunks())
            for name, part in library._asdict().items():
                for array, values in part._asdict().items():
                    np.save(Path(draft, f"{name}.{array}.npy"), values)
            if read(model_id) is None:
                shutil.rmtree(folder, ignore_errors=True)
                Path(draft).rename(folder)
        _drop_oldest(folder.parent)


def _drop_oldest(root: Path) -> None:
    kept = 0
    for place, folder in enumerate(sorted(root.glob(f"*{_SUFFIX}"), key=lambda path: -path.stat().st_mtime)):
        kept += sum(file.stat().st_size for file in folder.iterdir())
        if place and kept > _BYTES_KEPT:
            shutil.rmtree(folder)
