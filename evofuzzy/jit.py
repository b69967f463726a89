"""The compile decorators, for our kernels and for a user's."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, NoReturn, TypeAlias, TypeVar, cast

import numba
from numba.core import event
from numba.extending import overload, register_jitable

from evofuzzy.compiling.fallback import warn_of
from evofuzzy.compiling.shortcuts import by_reference as by_reference
from evofuzzy.compiling.shortcuts import inner_compiler, kernel_compiler
from evofuzzy.compiling.snapshot import Snapshot
from evofuzzy.compiling.snapshot import is_compiled as is_compiled
from evofuzzy.sources import PACKAGE, as_loaded, top_of

Function = TypeVar("Function", bound=Callable[..., Any])

Record: TypeAlias = Any
"""One element of a structured array. Compiled code reads and writes its fields in place."""

# Without numba's runtime, passing arrays around costs no atomic reference counts. In return,
# compiled code can neither allocate nor return a new array.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
USERS_OPTIONS = _OPTIONS | {"boundscheck": True}
"""A wrong index in a user's code must raise an error, and not write over a search's memory."""


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, and cannot allocate.

    It is cached on disk until its file changes, or any file that this imports, at any depth. It
    is also compiled again if a global has changed that it reads, or that a helper of it does.
    """
    if numba.config.DISABLE_JIT:
        return cast(Function, _Disabled()) if _is_ours(function) else function
    if not _is_ours(function):
        return cast(Function, _users_kernel(function))
    dispatcher = numba.njit(nogil=True, **_options_for(function, kernel_compiler))(function)
    if not is_compiled(function):
        compiled(function)  # for the kernels that call it
    if cache := _cache_for(function):
        dispatcher._cache = cache
    return cast(Function, dispatcher)


def compiled(function: Function) -> Function:
    """Compile a function for kernels to call, such as your own operator or objective.

    It compiles sooner than a `kernel`, as a part of its caller. Called from Python, it runs as
    plain Python.
    """
    return _inner(function, forceinline=False)  # or it would take after an `inlined` caller


def inlined(function: Function) -> Function:
    """As `compiled`, for a function so small or so hot that it should melt into its callers."""
    return _inner(function, forceinline=True)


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


def _users_kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    snapshot: Snapshot | None = None
    dispatcher: Any = None
    cache = _cache_for(function)  # now, as its files may be edited before it is called

    @wraps(function)
    def call(*arguments: Any, **options: Any) -> Any:
        nonlocal snapshot, dispatcher
        if not (snapshot and snapshot.is_current):
            if (now := Snapshot(function)) != snapshot:
                dispatcher = now.jitted(nogil=True, **USERS_OPTIONS)
                if cache:
                    dispatcher._cache = cache.given(now.values)
            snapshot = now
        return dispatcher(*arguments, **options)

    vars(call).update(py_func=function, compiles=call)
    overload(call, jit_options=USERS_OPTIONS, strict=False)(lambda *_, **__: function)
    return call


def _cache_for(function: Callable[..., Any]) -> Any:
    try:
        from evofuzzy.compiling.cache import Cache

        return Cache(function)
    except (RuntimeError, OSError, ValueError):
        pass  # no writable folder, no source file or an unfinished closure: compile each time
    except (ImportError, AttributeError, TypeError):
        warn_of("kernels are compiled in every process")
    return None


def _inner(function: Function, **options: Any) -> Function:
    if function.__module__:
        as_loaded(function.__module__)  # its file may be edited before a kernel comes to call it
    compiler = register_jitable(**_options_for(function, inner_compiler), **options)
    function.compiles = function  # type: ignore[attr-defined]  # a wrapper's copy is not itself
    return cast(Function, compiler(function))


def _is_ours(function: Callable[..., Any]) -> bool:
    return top_of(function.__module__ or "") == PACKAGE


def _options_for(function: Callable[..., Any], compiler: Callable[..., Any]) -> dict[str, Any]:
    return _OPTIONS | {"pipeline_class": compiler} if _is_ours(function) else USERS_OPTIONS


class _Disabled:
    """Our kernels are written in vector instructions, which Python cannot run."""

    def __call__(self, *_: Any) -> NoReturn:
        # No InputError, which callers blame on a file or a fold's rows.
        raise OSError("evofuzzy cannot run without compiling: unset NUMBA_DISABLE_JIT")

    compile = __call__
