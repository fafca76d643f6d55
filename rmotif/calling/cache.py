"""A disposable copy of a model on disk, laid out to be memory-mapped: it opens at once, and processes share it.

A manifest has each file's checksum, and the size and times that the file had then. Reading a gigabyte would slow every
start, so only a file whose size or times have changed is checked again.
"""

import json
import mmap
import os
import shutil
import sys
import tempfile
import zlib
from contextlib import suppress
from pathlib import Path
from typing import get_type_hints

import numpy as np
import pyarrow as pa

from rmotif.calling.model import CONTENT_TABLES
from rmotif.kernels.arrays import frozen
from rmotif.kernels.caches import cache_roots, share, source_digest
from rmotif.motifs.library import Library
from rmotif.store import migrations

_BYTES_KEPT = 4 * 2**30
_SUFFIX = ".rmotif-model"
_MANIFEST = "manifest.json"


def _name(model_id: str) -> str:
    """It changes with the code that derives the arrays, and with the tables' columns."""
    return f"{model_id.encode().hex()}-{source_digest(Library.__module__)}-{max(migrations.available())}{_SUFFIX}"


def read(model_id: str) -> tuple[dict[str, pa.Table], Library] | None:
    return next(filter(None, (_read(root / _name(model_id)) for root in cache_roots())), None)


def _read(folder: Path) -> tuple[dict[str, pa.Table], Library] | None:
    try:
        if not _is_intact(folder):
            return None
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
    """Whole or not at all, even if the power fails. With no room or permission, the model is only slower to open."""
    for root in cache_roots():
        try:
            root.mkdir(parents=True, exist_ok=True)
            drafting = tempfile.TemporaryDirectory(_SUFFIX, dir=root)
        except OSError:
            continue
        with suppress(OSError), drafting as draft:
            _fill(Path(draft), tables, library)
            if _read(folder := root / _name(model_id)) is None:
                shutil.rmtree(folder, ignore_errors=True)
                Path(draft).rename(folder)
            _drop_oldest(root)
        return


def _fill(folder: Path, tables: dict[str, pa.Table], library: Library) -> None:
    for name, table in tables.items():
        with pa.ipc.new_file(str(folder / name), table.schema) as writer:
            writer.write_table(table.combine_chunks())
    for name, part in library._asdict().items():
        for array, values in part._asdict().items():
            np.save(folder / f"{name}.{array}.npy", values)
    files = list(folder.iterdir())
    for file in files:
        with file.open("r+b") as written:
            os.fsync(written.fileno())
    share(folder.parent, folder, *files)
    _record(folder, {file.name: [_checksum(file), *_stamp(file)] for file in files})


def _is_intact(folder: Path) -> bool:
    recorded = json.loads((folder / _MANIFEST).read_bytes())
    found = {name: [entry[0], *_stamp(folder / name)] for name, entry in recorded.items()}
    changed = [name for name in recorded if found[name] != recorded[name]]
    if any(_checksum(folder / name) != recorded[name][0] for name in changed):
        return False
    if changed:  # Only copied or touched.
        with suppress(OSError):
            _record(folder, found)
    return bool(recorded)


def _record(folder: Path, manifest: dict[str, list[int]]) -> None:
    """A manifest that a power cut has emptied only makes the cache count as damaged."""
    draft = folder / f"{os.urandom(4).hex()}.json"
    draft.write_text(json.dumps(manifest), encoding="utf-8")
    share(folder.parent, draft)
    draft.replace(folder / _MANIFEST)


def _stamp(file: Path) -> tuple[int, int, int]:
    found = file.stat()
    return found.st_size, found.st_mtime_ns, found.st_ctime_ns


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as opened:
        while piece := opened.read(1 << 20):
            checksum = zlib.crc32(piece, checksum)
    return checksum


def _drop_oldest(root: Path) -> None:
    kept = 0
    for place, folder in enumerate(sorted(root.glob(f"*{_SUFFIX}"), key=lambda path: -path.stat().st_mtime)):
        kept += sum(file.stat().st_size for file in folder.iterdir())
        if place and kept > _BYTES_KEPT:
            shutil.rmtree(folder)
