"""A user's compiled function as it stands now.

numba fixes the outer names that a function reads when it first meets that function. A script that
sweeps a constant would run the first value every time, so numba is only ever shown copies.
"""

from collections.abc import Callable, Iterator
from numbers import Number
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import joblib
import numba
import numpy as np
from numba.extending import register_jitable

from evofuzzy.jit import is_compiled
from evofuzzy.sources import PACKAGE, top_of


class Snapshot:
    """Two are equal if they would compile to the same code."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function, self._facts = function, list[Any]()
        self._copies: dict[Any, Any] = {}
        self._copy = self._function(getattr(function, "py_func", function))

    def jitted(self, **options: Any) -> Any:
        """A new dispatcher. The user's compiled functions that it calls get the same options."""
        fresh = Snapshot(self.function)
        for each in fresh._copies.values():
            if isinstance(each, FunctionType):
                register_jitable(**options)(each)
        return numba.njit(**options)(fresh._copy)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Snapshot) and self._facts == other._facts

    def __hash__(self) -> int:
        return hash(tuple(self._facts))

    def _taken(self, value: Any, names: list[str]) -> Any:
        if isinstance(value, ModuleType):
            return self._module(value, names)
        is_users = isinstance(value, FunctionType) and top_of(value.__module__ or "") != PACKAGE
        if is_users and is_compiled(value):
            return self._function(value)
        is_data = isinstance(value, Number | str | tuple | np.ndarray)
        self._facts.append(joblib.hash(value) if is_data else id(value))
        return value

    def _function(self, function: Any) -> Any:
        if function not in self._copies:
            code, outer = function.__code__, dict(function.__globals__)
            cells = tuple(CellType(cell.cell_contents) for cell in function.__closure__ or ())
            self._copies[function] = FunctionType(code, outer, None, function.__defaults__, cells)
            self._facts += code, joblib.hash(function.__defaults__)
            names = list(_names_in(code))
            outer |= {name: self._taken(outer[name], names) for name in names if name in outer}
            for cell in cells:
                cell.cell_contents = self._taken(cell.cell_contents, names)
        return self._copies[function]

    def _module(self, module: ModuleType, names: list[str]) -> Any:
        """A stand-in, if it holds a function to copy. `names` has those of its attributes too."""
        if (key := (module, *names)) not in self._copies:
            self._copies[key], held = module, vars(module)  # modules may import each other
            taken = {name: self._taken(held[name], names) for name in names if name in held}
            if any(value is not held[name] for name, value in taken.items()):
                self._copies[key] = ModuleType(module.__name__)
                vars(self._copies[key]).update(held | taken)
        return self._copies[key]


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names_in(inner)
