"""A user's function, which a kernel calls by its address.

So the kernel is compiled once for all users, and the function may be Python or machine code.
"""

import ctypes
import math
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import NumbaError
from numba.extending import intrinsic

from evofuzzy.compiling.snapshot import Snapshot
from evofuzzy.errors import InputError
from evofuzzy.jit import USERS_OPTIONS, is_compiled

_Callback = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_void_p)


class HookError(InputError):
    """A user's function did something that a search cannot go on from."""


class Hook:
    """`arguments` gives what the kernel passes, as Python sees it. An operator gives no value."""

    def __init__(
        self,
        function: Callable[..., Any],
        arguments: Callable[[], tuple[Any, ...]],
        gives_value: bool,
    ) -> None:
        self.name, self._raised = name_of(function), list[BaseException]()
        if is_compiled(function):
            self._entry = _machine_entry(Snapshot(function), _types_of(arguments()), gives_value)
        else:
            self._entry = _python_entry(function, arguments, gives_value, self._raised)
        pointer = ctypes.cast(getattr(self._entry, "ctypes", self._entry), ctypes.c_void_p)
        self.address = pointer.value or 0

    def failure(self) -> BaseException:
        """Why `call` gave NaN."""
        if self._raised:
            return self._raised.pop()
        return HookError(
            f"{self.name} gave NaN or raised an error, such as an index out of range: "
            "run it without its decorator to see where"
        )


def name_of(function: Callable[..., Any]) -> str:
    function = getattr(function, "func", function)  # a partial
    return str(getattr(function, "__name__", type(function).__name__))


@intrinsic  # type: ignore[untyped-decorator]
def call(_: Any, address: Any, arguments: Any) -> Any:
    """In a kernel: the value of the hook at an address on a tuple of arguments; NaN if it fails."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.FunctionType(ir.DoubleType(), [cgutils.voidptr_t])
        given = builder.bitcast(cgutils.alloca_once_value(builder, values[1]), cgutils.voidptr_t)
        return builder.call(builder.inttoptr(values[0], kind.as_pointer()), [given])

    return types.float64(types.intp, arguments), generate


def _python_entry(
    function: Callable[..., Any],
    arguments: Callable[[], tuple[Any, ...]],
    gives_value: bool,
    raised: list[BaseException],
) -> Any:
    def entry(_: int) -> float:
        try:
            given = arguments()
            result = function(*given)
            return _value(function, result) if gives_value else _nothing(function, result, given)
        except BaseException as error:  # it cannot pass through machine code
            raised.append(error)
            return math.nan

    return _Callback(entry)


def _value(function: Callable[..., Any], result: Any) -> float:
    try:
        if math.isfinite(result):
            return float(result)
    except TypeError:
        pass
    raise HookError(f"{name_of(function)} must return one finite number, not {result!r}")


def _nothing(function: Callable[..., Any], result: Any, given: tuple[Any, ...]) -> float:
    """A changed copy would be lost without a word."""
    returned = result if type(result) is tuple else (result,)
    if result is None or all(any(each is own for own in given) for each in returned):
        return 0.0
    raise HookError(f"{name_of(function)} must change its arguments in place, and return nothing")


def _types_of(arguments: tuple[Any, ...]) -> Any:
    return types.Tuple([numba.typeof(each) for each in arguments])


@lru_cache(maxsize=64)
def _machine_entry(snapshot: Snapshot, kind: Any, gives_value: bool) -> Any:
    @intrinsic  # type: ignore[untyped-decorator]
    def arguments_at(_: Any, pointer: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return builder.load(
                builder.bitcast(values[0], context.get_value_type(kind).as_pointer())
            )

        return kind(pointer), generate

    own = _compiled(snapshot, kind)
    returned = own.nopython_signatures[0].return_type
    if gives_value and not isinstance(returned, types.Number | types.Boolean):
        raise HookError(f"{name_of(snapshot.function)} must return one number, not {returned}")

    def valued(pointer: Any) -> float:
        try:
            return float(own(*arguments_at(pointer)))
        except Exception:
            return math.nan

    def plain(pointer: Any) -> float:
        try:
            own(*arguments_at(pointer))
        except Exception:
            return math.nan
        return 0.0

    compiler = numba.cfunc(types.float64(types.voidptr), _nrt=False)
    return compiler(valued if gives_value else plain)


def _compiled(snapshot: Snapshot, kind: Any) -> Any:
    """Only code that allocates gets numba's runtime, and pays for its reference counts."""
    for allocates in False, True:
        own = snapshot.jitted(**USERS_OPTIONS | {"_nrt": allocates})
        try:
            own.get_call_template(tuple(kind), {})  # unlike `compile`, it fills in defaults
        except (NumbaError, TypeError, RuntimeError) as error:
            failure = error
        else:
            return own
    raise HookError(
        f"{name_of(snapshot.function)} cannot be compiled ({_cause(failure)}): change it, or take "
        "its decorator off"
    ) from failure


def _cause(error: Exception) -> str:
    """The first line of numba's message that says something, and the last place that it names."""
    lines = (re.sub(r"\x1b\[\d*m", "", line).strip() for line in str(error).splitlines())
    said = next((line for line in lines if line and not line.startswith("Failed in")), "")
    places = re.findall(r'File "(.*?)", (line \d+)', str(error))
    return ", ".join([said[:120].rstrip(":."), *(places[-1] if places else ())])
