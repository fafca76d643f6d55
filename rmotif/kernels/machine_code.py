"""Keeping compiled kernels on disk, and linking them into the process without importing numba."""

import builtins
import ctypes
import hashlib
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from typing import Any, NamedTuple

from rmotif.kernels.caches import PACKAGE, cache_roots, share, source_digest

# Numba's wrapper takes a closure, which it ignores, the arguments and the keywords, as a C function of Python's does.
_WRAPPER = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p)
_IDLE = re.compile("CACHE|THREAD")  # Numba's options that do not change the code.
_engines: list[object] = []  # Each owns a kernel's code.


class Compiled(NamedTuple):
    wrapper: str  # The symbol to call.
    environment: str  # The symbol of a pointer that must be set, though only code that uses Python objects follows it.
    object_file: bytes


def load(function: Callable[..., Any], signature: str, build: Callable[[], Compiled]) -> Callable[[tuple], Any]:
    """From the first folder that has it. Otherwise it is built, and kept in the first that can be written."""
    folder = f"kernels-{source_digest(function.__module__)}-{_target()}"
    name = Path(folder, f"{function.__name__}-{_hash(signature)}")
    compiled = next(filter(None, (_read(root / name) for root in _roots())), None)
    if compiled is None:
        compiled = build()
        any(_write(root / name, compiled) for root in _roots())
    return _linked(compiled)


def prepare() -> None:
    """Do ahead what the first `load` would."""
    _target()


def _roots() -> Iterator[Path]:
    yield Path(os.environ.get("NUMBA_CACHE_DIR") or PACKAGE / "__pycache__")
    yield from cache_roots()


def _read(file: Path) -> Compiled | None:
    with suppress(OSError, ValueError):
        checksum, content = file.read_bytes().split(b"\n", 1)
        if int(checksum) == zlib.crc32(content):
            wrapper, environment, object_file = content.split(b"\n", 2)
            return Compiled(wrapper.decode(), environment.decode(), object_file)
    return None


def _write(file: Path, compiled: Compiled) -> bool:
    content = f"{compiled.wrapper}\n{compiled.environment}\n".encode() + compiled.object_file
    draft = file.with_suffix(f".{os.urandom(4).hex()}")
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(b"%d\n%s" % (zlib.crc32(content), content))
            share(file.parents[1], file.parent, draft)
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
        return True
    return False


def _linked(compiled: Compiled) -> Callable[[tuple], Any]:
    llvm = _llvm()
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
    _engines.append(engine := llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine))
    engine.add_object_file(llvm.ObjectFileRef.from_data(compiled.object_file))
    engine.finalize_object()
    ctypes.c_void_p.from_address(engine.get_global_value_address(compiled.environment)).value = id(None)
    wrapper = _WRAPPER(engine.get_function_address(compiled.wrapper))
    return lambda arguments: wrapper(None, arguments, None)


@cache
def _llvm() -> Any:
    """With the symbols that compiled code needs from numba's small C library, as numba would give them."""
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    found = PathFinder.find_spec("numba._helperlib", [str(_numba_folder())])
    assert found
    for name, address in module_from_spec(found).c_helpers.items():
        llvm.add_symbol(f"numba_{name}", address)
    for name, value in vars(builtins).items():
        if isinstance(value, type) and issubclass(value, BaseException):
            llvm.add_symbol(f"PyExc_{name}", id(value))
    llvm.add_symbol("_Py_NoneStruct", id(None))
    return llvm


@cache
def _target() -> str:
    """All that machine code depends on besides its source. Nodes with other processors get other folders."""
    llvm, features = _llvm(), ""
    with suppress(RuntimeError):
        features = llvm.get_host_cpu_features().flatten()
    options = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_") and not _IDLE.search(item[0]))
    compiler = (_numba_folder() / "_version.py").read_bytes(), source_digest("rmotif.kernels.backend"), sys.version
    return _hash((llvm.get_host_cpu_name(), features, llvm.get_process_triple(), options, compiler))


def _numba_folder() -> Path:
    found = find_spec("numba")
    assert found and found.origin
    return Path(found.origin).parent


def _hash(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:10]
