"""What the compiled kernels share: their decorator, a few CPU instructions, and running them on several threads."""

import hashlib
import re
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.caching import FunctionCache
from numba.extending import intrinsic

T = TypeVar("T")
R = TypeVar("R")

CACHE_LINE = 64  # Bytes.

_PACKAGE = Path(__file__).parent.parent
_KERNEL_SOURCE = rb"@kernel|@instruction|NamedTuple|BLOSUM62 ="
instruction: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic


@cache
def _sources_digest() -> str:
    sources = (file.read_bytes() for part in ("motifs", "calling") for file in sorted((_PACKAGE / part).glob("*.py")))
    return hashlib.sha256(b"".join(text for text in sources if re.search(_KERNEL_SOURCE, text))).hexdigest()[:12]


class _KernelCache(FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        # Numba notices only changes to a kernel's own file, and would run stale copies of the kernels that it calls.
        config: Any = numba.config
        usual = config.CACHE_DIR
        config.CACHE_DIR = str(Path(usual or _PACKAGE / "__pycache__") / f"kernels-{_sources_digest()}")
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


def frozen(array: np.ndarray) -> np.ndarray:
    """A read-only view. Memory-mapped arrays are read-only, and a kernel is compiled anew for a writable one."""
    view = np.ascontiguousarray(array).view(np.ndarray)
    view.flags.writeable = False
    return view


def offsets_of(sizes: np.ndarray) -> np.ndarray:
    """Where each of several things begins when they are laid end to end, and where the last one ends."""
    return frozen(np.concatenate(([0], np.cumsum(sizes, dtype=np.int64))))


def spans(count: int, size: int) -> list[tuple[int, int]]:
    return [(start, min(start + size, count)) for start in range(0, count, size)]


def in_parallel(work: Callable[[T], R], jobs: Iterable[T], threads: int) -> list[R]:
    """Results in the jobs' order. Ctrl-C waits only for the jobs that have begun."""
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, jobs))


def address(context: Any, builder: ir.IRBuilder, array_type: types.Array, array: ir.Value, index: ir.Value) -> ir.Value:
    return builder.gep(context.make_array(array_type)(context, builder, array).data, [index])


def splat(builder: ir.IRBuilder, vector: ir.VectorType, value: ir.Value) -> ir.Value:
    """A vector with this value in every lane."""
    first = builder.insert_element(vector(None), value, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, vector.count)(None))


@instruction
def prefetch(_: Any, array: types.Array, index: types.Integer) -> Any:
    """Start fetching array[index] into the CPU's cache. Harmless out of bounds."""

    def generate(context: Any, builder: ir.IRBuilder, _: Any, arguments: Any) -> Any:
        pointer = builder.bitcast(address(context, builder, array, *arguments), cgutils.voidptr_t)
        signature = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
        builder.call(function, [pointer, cgutils.int32_t(0), cgutils.int32_t(3), cgutils.int32_t(1)])
        return context.get_dummy_value()

    return types.void(array, types.int64), generate


@instruction
def count_bits(_: Any, value: types.Integer) -> Any:
    return types.int64(types.uint64), lambda context, builder, _, arguments: builder.ctpop(arguments[0])
