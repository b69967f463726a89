"""The compile decorators, and the cache behind them."""

import ast
import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

Record: TypeAlias = Any
"""One element of a structured array. Compiled code reads and writes its fields in place."""

_ROOT = Path(__file__).parent.parent


# Without numba's runtime, passing arrays around costs no atomic reference counts. In return,
# compiled code can neither allocate nor return a new array.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


class _Unbuilt(JITCodeLibrary):  # type: ignore[misc]
    """Code that is only ever linked into kernels.

    numba would optimise and assemble each function with all that it calls, again at every depth.
    """

    def _optimize_final_module(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # keeps a copy
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "available_externally"  # so no machine code is made


class _InnerCompiler(Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, _: Any, *others: Any) -> None:
        library = _Unbuilt(target.codegen(), "inner")
        library.enable_object_caching()
        super().__init__(typing, target, library, *others)


_INNER = {**_OPTIONS, "pipeline_class": _InnerCompiler}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It is cached on disk, and releases the GIL."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # no cache folder is writable: compile in every process
        store = _Cache(function)
        # numba stamps a cache with one file, and so misses a change to a callee in another.
        stamp = _digest(Path(function.__code__.co_filename)), numba.config.BOUNDSCHECK
        store._cache_file._source_stamp = stamp
        dispatcher._cache = store
    return cast(Function, dispatcher)


def compiled(function: Function) -> Function:
    """Compile a function that only kernels call. With no entry from Python, it compiles sooner."""
    return cast(Function, register_jitable(**_INNER)(function))


def inlined(function: Function) -> Function:
    """As `compiled`, for a function so small or so hot that it should melt into its callers."""
    return cast(Function, register_jitable(forceinline=True, **_INNER)(function))


@contextmanager
def on_compile(notify: Callable[[], None]) -> Iterator[None]:
    """Call `notify` once, if a kernel inside the block is not found in the cache."""

    class FirstCompile(event.Listener):  # type: ignore[misc]
        notified = False

        def on_start(self, _: event.Event) -> None:
            if not self.notified:
                self.notified = True
                notify()

        def on_end(self, _: event.Event) -> None:
            pass

    with event.install_listener("numba:compile", FirstCompile()):
        yield


class _Cache(FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba would first set up its whole compiler, which code without its runtime can skip."""
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


@cache
def _digest(path: Path) -> str:
    """A hash of a source file and of every file of this package that it imports from."""
    source = path.read_bytes()
    digest = hashlib.sha256(source)
    for node in ast.parse(source).body:
        if isinstance(node, ast.ImportFrom) and str(node.module).startswith("evofuzzy"):
            module = _ROOT.joinpath(*str(node.module).split("."))
            for imported in [module, *(module / alias.name for alias in node.names)]:
                if imported.with_suffix(".py").is_file():
                    digest.update(_digest(imported.with_suffix(".py")).encode())
    return digest.hexdigest()
