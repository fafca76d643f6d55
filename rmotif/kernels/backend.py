"""All that needs numba itself, which is imported only to compile."""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import types
from numba.core.registry import cpu_target
from numba.extending import intrinsic, models, register_model

from rmotif.kernels.machine_code import Compiled


class Vector(types.Type):
    """A value that stays in SIMD registers."""

    def __init__(self, llvm_type: ir.VectorType) -> None:
        self.llvm_type = llvm_type
        super().__init__(name=f"Vector{llvm_type.count}{llvm_type.element}")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, vector.llvm_type)


def dispatcher(function: Callable[..., Any], examples: tuple[object, ...] | None) -> Any:
    """Kernels allocate nothing, so they do without reference counts, which threads would contend for."""
    options: Any = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
    compiling: Any = numba.njit(**options)(function)
    if examples:
        compiling.compile(tuple(map(numba.typeof, examples)))
        compiling.disable_compile()
    return compiling


def instruction_type(definition: Callable[..., Any]) -> Any:
    registered = intrinsic(definition)
    cpu_target.typing_context.refresh()
    return cpu_target.typing_context.resolve_value_type(registered)


def compile_for(compiling: Any, arguments: tuple[object, ...]) -> Compiled:
    kinds = tuple(map(numba.typeof, arguments))
    result = compiling.overloads[compiling.typingctx.resolve_function_type(compiling._numba_type_, kinds, {}).args]
    if result.library.has_dynamic_globals:
        raise TypeError(f"{compiling.__name__} holds an address, so it cannot be kept. Pass large arrays as arguments.")
    return Compiled(
        result.fndesc.llvm_cpython_wrapper_name, result.fndesc.env_name, result.library._get_compiled_object()
    )
