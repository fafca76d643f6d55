"""Compiling kernels with numba, and keeping them on disk."""

import hashlib
import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import types
from numba.core.caching import FunctionCache
from numba.extending import intrinsic

R = TypeVar("R")

_PACKAGE = Path(__file__).parents[1]
instruction: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic


@cache
def _digest(module: str) -> str:
    """Of a module's source, and of all the package's modules that it imports."""
    file = _PACKAGE.parent / f"{module.replace('.', '/')}.py"
    source = file.read_text(encoding="utf-8") if file.is_file() else ""
    imported = re.findall(r"^from (rmotif[\w.]*) import (\w*)", source, re.MULTILINE)
    digests = [_digest(name) for parent, first in imported for name in (parent, f"{parent}.{first}")]
    return hashlib.sha256("".join([source, *digests]).encode()).hexdigest()[:12]


class _KernelCache(FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        # Numba notices only changes to a kernel's own file, and would run stale copies of the kernels that it calls.
        config: Any = numba.config
        usual = config.CACHE_DIR
        config.CACHE_DIR = str(Path(usual or _PACKAGE / "__pycache__") / f"kernels-{_digest(function.__module__)}")
        try:
            super().__init__(function)
        finally:
            config.CACHE_DIR = usual

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba's own first imports all that compiling needs, SciPy included, which takes half a second."""
        return self._load_overload(signature, context)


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
