"""Compiling the functions that only kernels call, in half the time."""

from functools import cache
from typing import Any

import numba
from numba.core.compiler import Compiler
from numba.extending import register_jitable

from evofuzzy.compiling.fallback import warn_of


class InnerCompiler(Compiler):  # type: ignore[misc]
    """The shortcut where it works, and numba's own way where it does not."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*(_unbuilt(*arguments) if _works() else arguments), **options)


def _unbuilt(typing: Any, target: Any, _: Any, *others: Any) -> tuple[Any, ...]:
    """A compiler's arguments, with a library that makes no machine code."""
    library = _library_class()(target.codegen(), "inner")
    library.enable_object_caching()
    return typing, target, library, *others


@cache
def _library_class() -> Any:
    from numba.core.codegen import JITCodeLibrary

    class Unbuilt(JITCodeLibrary):  # type: ignore[misc]
        """Code that is only ever linked into kernels.

        numba would optimise and assemble each function with all that it calls, at every depth.
        """

        def _optimize_final_module(self) -> None:
            self._finalized = True
            self._get_module_for_linking()  # keeps a copy
            for function in self._final_module.functions:
                if not function.is_declaration:
                    function.linkage = "available_externally"  # so no machine code is made

    return Unbuilt


@cache
def _works() -> bool:
    """Try it on a call two deep. This runs only in a process that has to compile."""

    class Trial(Compiler):  # type: ignore[misc]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*_unbuilt(*arguments), **options)

    def double(x: int) -> int:
        return 2 * x

    def odd(x: int) -> int:
        return double(x) + 1

    try:
        for function in double, odd:
            register_jitable(pipeline_class=Trial)(function)
        works = bool(numba.njit(lambda x: odd(x))(20) == 41)
    except Exception:
        works = False
    if not works:
        warn_of("compiling takes longer")
    return works
