"""Kernels: functions that numba compiles on first use, and that later runs load as machine code.

Importing numba would be a third of a genome's whole run, so only compiling does.
"""

import threading
from collections.abc import Callable, Hashable
from functools import cached_property, partial, update_wrapper
from importlib import import_module
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np

from rmotif.kernels import machine_code

R = TypeVar("R")

_preparing = threading.Lock()
_SCALARS = {bool: np.dtype(bool), int: np.dtype(np.int64), float: np.dtype(float), type(None): None}


class _Later:
    """A module that is imported when it is first used."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        return getattr(import_module(self._name), attribute)


if TYPE_CHECKING:
    from numba.core import cgutils, types

    from rmotif.kernels import backend
else:
    backend, cgutils, types = map(_Later, ("rmotif.kernels.backend", "numba.core.cgutils", "numba.core.types"))

__all__ = ["backend", "cgutils", "instruction", "kernel", "kernel_for", "types"]


class _Kernel(Generic[R]):
    def __init__(self, function: Callable[..., R], examples: tuple[object, ...] | None) -> None:
        update_wrapper(self, function, updated=())
        self._function, self._examples = function, examples
        self.signatures: dict[Hashable, Callable[[tuple], R]] = {}  # The machine code for each, once it is loaded.

    def __call__(self, *arguments: object) -> R:
        signature = _kind(arguments)
        if signature not in self.signatures:
            with _preparing:
                if signature not in self.signatures:
                    build = partial(self._compile, arguments)
                    self.signatures[signature] = machine_code.load(self._function, repr(signature), build)
        return self.signatures[signature](arguments)

    def _compile(self, arguments: tuple[object, ...]) -> machine_code.Compiled:
        return backend.compile_for(self._numba_type_.dispatcher, arguments)

    @cached_property
    def _numba_type_(self) -> Any:
        """What numba takes it for in another kernel."""
        self._dispatcher = backend.dispatcher(self._function, self._examples)  # The type holds it only weakly.
        return self._dispatcher._numba_type_


class _Instruction:
    def __init__(self, definition: Callable[..., Any]) -> None:
        self._definition = definition

    def __call__(self, *arguments: object) -> Any:
        raise TypeError(f"{self._definition.__name__} can be called only in a kernel.")

    @cached_property
    def _numba_type_(self) -> Any:
        return backend.instruction_type(self._definition)


def kernel(function: Callable[..., R]) -> Callable[..., R]:
    """It takes arrays, numbers and named tuples of them, by position, and releases the GIL."""
    return _Kernel(function, None)


def kernel_for(*examples: object) -> Callable[[Callable[..., R]], Callable[..., R]]:
    """A kernel for arguments like these alone, so that a large one is not compiled again for each caller."""
    return partial(_Kernel, examples=examples)


def instruction(definition: Callable[..., Any]) -> Callable[..., Any]:
    """As numba's `intrinsic`."""
    return _Instruction(definition)


def _kind(value: Any) -> Hashable:
    """It tells apart all that numba's types do."""
    if isinstance(value, np.ndarray):
        flags = value.flags
        return (
            value.dtype,
            value.ndim,
            "C" if flags.c_contiguous else "F" if flags.f_contiguous else "A",
            flags.writeable,
        )
    if isinstance(value, tuple):
        return type(value), getattr(value, "_fields", None), *map(_kind, value)
    return value.dtype if isinstance(value, np.generic) else _SCALARS[type(value)]
