"""Where compiled kernels and laid-out models are kept, and the digest of the code that they depend on."""

import hashlib
import os
import re
import stat
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
_IMPORT = re.compile(rb"\nfrom (rmotif[\w.]*) import (\w*)")


@cache
def source_digest(module: str) -> str:
    """Of a module's source, and of all the package's modules that it imports."""
    file = PACKAGE.parent / f"{module.replace('.', '/')}.py"
    source = file.read_bytes() if file.is_file() else b""
    imported = [name.decode() for parent, first in _IMPORT.findall(source) for name in (parent, parent + b"." + first)]
    return hashlib.sha256(source + "".join(map(source_digest, imported)).encode()).hexdigest()[:12]


def cache_roots() -> Iterator[Path]:
    """The user's cache folder and, if that cannot be written, as in some containers, a temporary one."""
    if chosen := os.environ.get("RMOTIF_CACHE"):
        usual = Path(chosen).expanduser().absolute()
    else:
        from platformdirs import user_cache_path

        usual = user_cache_path("rmotif")
    if usual.is_absolute():  # It is not for a user without a home.
        yield usual
        nearest = next(folder for folder in (usual, *usual.parents) if os.access(folder, os.F_OK))
        if nearest.is_dir() and os.access(nearest, os.W_OK):
            return
    with suppress(OSError):
        user = os.getuid() if hasattr(os, "getuid") else 0
        private = Path(tempfile.gettempdir(), f"rmotif-cache-{user}")
        private.mkdir(0o700, exist_ok=True)
        found = private.lstat()
        # Kernels are code, so a folder that someone else could fill will not do.
        if os.name == "nt" or (stat.S_ISDIR(found.st_mode) and found.st_uid == user and not found.st_mode & 0o022):
            yield private


def share(root: Path, *entries: Path) -> None:
    """Give these the permissions and the group of the cache's folder, whatever the umask."""
    mode = root.stat().st_mode & (0o2755 if root.stat().st_mode & stat.S_ISVTX else 0o2775)
    for entry in entries:
        with suppress(OSError):
            entry.chmod(mode if entry.is_dir() else mode & 0o664)
            if os.name != "nt":
                os.chown(entry, -1, root.stat().st_gid)
