"""Ragged data as flat arrays with offsets, and work on parts of it in threads."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

T = TypeVar("T")
R = TypeVar("R")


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


def sizes_of(lists: pa.Array | pa.ChunkedArray) -> np.ndarray:
    return np.asarray(pc.list_value_length(lists).fill_null(0))
