"""Our shortcuts where they work, and numba's own way where they do not."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core.compiler import Compiler
from numba.extending import register_jitable

from evofuzzy.compiling.fallback import warn_of

Class = TypeVar("Class", bound=type)

_SLOWER = "compiling takes longer"


def kernel_compiler(*arguments: Any) -> Any:
    return _compilers()[0](*arguments)


def inner_compiler(*arguments: Any) -> Any:
    return _compilers()[1](*arguments)


def by_reference(cls: Class) -> Class:
    """Have kernels pass a large named tuple by its address, and so too the named tuples in it.

    They can then read its fields by name, and cannot make, unpack or return one.
    """
    try:
        from evofuzzy.compiling.references import register

        register(cls)
    except (ImportError, AttributeError, TypeError):
        warn_of(_SLOWER)
    return cls


@cache
def _compilers() -> tuple[Callable[..., Any], Callable[..., Any]]:
    """This runs only in a process that has to compile."""
    try:
        from evofuzzy.compiling.pipelines import InnerCompiler, KernelCompiler

        if _work(KernelCompiler, InnerCompiler):
            return KernelCompiler, InnerCompiler
    except Exception:  # a changed part can raise anything
        pass
    warn_of(_SLOWER)
    return Compiler, Compiler


def _work(for_kernels: type, for_inner: type) -> bool:
    """Try them on a call two deep."""

    def copy_first(records: Any) -> None:
        records[1] = records[0]

    def last(records: Any) -> int:
        copy_first(records)
        return int(max(records[1].value, 0))

    for function in copy_first, last:
        register_jitable(pipeline_class=for_inner, _nrt=False)(function)
    trial = numba.njit(pipeline_class=for_kernels, _nrt=False, no_cfunc_wrapper=True)
    return bool(trial(lambda records: last(records))(np.array([41, 0], [("value", "f8")])) == 41)
