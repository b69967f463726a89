"""A user's compiled function as it stands now.

numba fixes the outer names that a function reads when it first meets that function. A script that
sweeps a constant would run the first value every time, so numba is only ever shown copies.
"""

from collections.abc import Callable, Iterator
from functools import partial
from numbers import Number
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.extending import is_jitted, register_jitable

from evofuzzy.sources import PACKAGE, top_of


def is_compiled(function: Callable[..., Any]) -> bool:
    """Whether it has one of our decorators, or numba's own."""
    return getattr(function, "compiles", None) is function or is_jitted(function)


class Snapshot:
    """Two are equal if they would compile to the same code."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function, self._facts = function, list[Any]()
        self._copies: dict[Any, Any] = {}
        self._reads: list[tuple[Callable[[], Any], Any]] = []
        self._arrays: list[tuple[Any, bytes]] = []
        self._copy = self._function(function)

    @property
    def is_current(self) -> bool:
        """Whether nothing that it read has been touched. That is far quicker than another one."""
        are_the_same = all(read() is value for read, value in self._reads)
        return are_the_same and all(array.tobytes() == held for array, held in self._arrays)

    @property
    def values(self) -> str:
        """A hash of the numbers, texts and arrays that it reads, the same in every process."""
        return _hash([fact for fact in self._facts if isinstance(fact, str)])

    def jitted(self, **options: Any) -> Any:
        """A new dispatcher. The user's compiled functions that it calls get the same options."""
        fresh, values = Snapshot(self.function), self.values
        for each in fresh._copies.values():
            if isinstance(each, FunctionType):
                each.__qualname__ += f"_{values}"  # machine code from the disk is found by name
                register_jitable(**options)(each)
        return numba.njit(**options)(fresh._copy)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Snapshot) and self._facts == other._facts

    def __hash__(self) -> int:
        return hash(tuple(self._facts))

    def _taken(self, read: Callable[[], Any], names: list[str]) -> Any:
        self._reads.append((read, value := read()))
        if isinstance(value, ModuleType):
            return self._module(value, names)
        is_users = isinstance(value, FunctionType) and top_of(value.__module__ or "") != PACKAGE
        if is_users and is_compiled(value):
            return self._function(value)
        is_data = isinstance(value, Number | str | tuple | np.ndarray)
        self._facts.append(_hash(value) if is_data else id(value))
        if isinstance(value, np.ndarray):
            self._arrays.append((value, value.tobytes()))
        return value

    def _all_taken(self, held: dict[str, Any], names: list[str]) -> dict[str, Any]:
        return {name: self._taken(partial(held.get, name), names) for name in names if name in held}

    def _function(self, function: Any) -> Any:
        if (function := getattr(function, "py_func", function)) not in self._copies:
            code, outer = function.__code__, dict(function.__globals__)
            cells = tuple(CellType(cell.cell_contents) for cell in function.__closure__ or ())
            self._copies[function] = FunctionType(code, outer, None, function.__defaults__, cells)
            self._facts += code, _hash(function.__defaults__)
            names = list(_names_in(code))
            outer |= self._all_taken(function.__globals__, names)
            for cell, own in zip(cells, function.__closure__ or (), strict=True):
                cell.cell_contents = self._taken(partial(getattr, own, "cell_contents"), names)
        return self._copies[function]

    def _module(self, module: ModuleType, names: list[str]) -> Any:
        """A stand-in, if it holds a function to copy. `names` has those of its attributes too."""
        if (key := (module, *names)) not in self._copies:
            self._copies[key], held = module, vars(module)  # modules may import each other
            taken = self._all_taken(held, names)
            if any(value is not held[name] for name, value in taken.items()):
                self._copies[key] = ModuleType(module.__name__)
                vars(self._copies[key]).update(held | taken)
        return self._copies[key]


def _hash(value: Any) -> str:
    import joblib  # slow to import, and our own kernels do not need it

    return str(joblib.hash(value))


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names_in(inner)
