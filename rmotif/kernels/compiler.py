"""Compiling kernels with numba, and keeping them on disk."""

import hashlib
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import numba
from numba.core import types
from numba.core.caching import CompileResultCacheImpl, FunctionCache, IndexDataCacheFile, InTreeCacheLocator
from numba.extending import intrinsic

from rmotif.kernels.caches import PACKAGE, cache_roots, share, source_digest

R = TypeVar("R")

instruction: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic
_config: Any = numba.config


class _Anywhere(InTreeCacheLocator):
    """Numba's own locators insist on a writable folder, even to read. _KernelCache chooses the folder itself."""

    def ensure_cache_path(self) -> None:
        pass

    def get_source_stamp(self) -> None:
        pass


class _Serialiser(CompileResultCacheImpl):
    _locator_classes: ClassVar = [_Anywhere]


class _KernelCache(FunctionCache):
    """Loads from the first folder that has the kernel, and saves in the first that can be written."""

    _impl_class = _Serialiser

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba's own first imports all that compiling needs, SciPy included, which takes half a second."""
        for _ in self._in_each_folder(context.codegen()):
            try:
                if loaded := self._load_overload(signature, context):
                    return loaded
            except Exception:  # Unpickling a damaged file can raise anything.
                with suppress(OSError):
                    self.flush()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        for folder in self._in_each_folder(compiled.codegen):
            with suppress(OSError):
                folder.mkdir(parents=True, exist_ok=True)
                self._save_overload(signature, compiled)
                share(folder.parent, folder, *folder.glob(f"{self._impl.filename_base}*"))
                return

    def _in_each_folder(self, codegen: Any) -> Iterator[Path]:
        # Numba notices only changes to a kernel's own file, and would run stale copies of the kernels that it calls.
        name = f"kernels-{source_digest(self._py_func.__module__)}-{_target(codegen.magic_tuple())}"
        for root in chain([Path(_config.CACHE_DIR or PACKAGE / "__pycache__")], cache_roots()):
            self._cache_file = IndexDataCacheFile(str(root / name), self._impl.filename_base, None)
            yield root / name


@cache
def _target(processor: tuple[str, ...]) -> str:
    """Numba numbers the variants of a kernel as it meets them, so two kinds of node must not share a folder."""
    target = (processor, numba.__version__, sys.version, _config.BOUNDSCHECK)
    return hashlib.sha256(repr(target).encode()).hexdigest()[:8]


def kernel(function: Callable[..., R], signature: tuple[types.Type, ...] | None = None) -> Callable[..., R]:
    """Compile on first use and keep the result on disk.

    Kernels allocate nothing, so they do without reference counts, which threads would contend for.
    """
    options: Any = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
    compiled: Any = numba.njit(**options)(function)
    compiled._cache = _KernelCache(function)
    if signature:
        compiled.compile(signature)
        compiled.disable_compile()
    return compiled


def kernel_for(*examples: object) -> Callable[[Callable[..., R]], Callable[..., R]]:
    """A kernel for arguments like these alone, so that a large one is not compiled again for each caller."""
    return partial(kernel, signature=tuple(map(numba.typeof, examples)))
