"""What a kernel's machine code was made from."""

import sys
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from evofuzzy.sources import (
    PACKAGE,
    Source,
    as_loaded,
    digest_of,
    is_installed,
    place_of,
    reachable,
    top_of,
)


def stamp(function: Callable[..., Any]) -> str:
    """A hash of its file, and of each file of ours or the user's that this leads to.

    It raises OSError for a function that has no file, such as one in a notebook.
    """
    name, path = function.__module__, Path(function.__code__.co_filename)
    own = as_loaded(name) if getattr(sys.modules.get(name), "__spec__", None) else None
    if own is None or own.path != path:  # a script, or a file that was loaded by its path
        own = Source(path, path.read_bytes())

    def read(other: str) -> Source | None:
        if other == name:
            return own
        is_followed = top_of(other) in (PACKAGE, top_of(name)) or not _is_library(top_of(other))
        return as_loaded(other) if is_followed else None

    return digest_of(reachable([name], read))


def enclosed_stamps(function: Callable[..., Any]) -> tuple[str, ...]:
    """Of the functions that a closure was given, to which its own file's imports do not lead."""
    return tuple(map(stamp, _enclosed(function, set())))


def _enclosed(function: Callable[..., Any], seen: set[int]) -> Iterator[Callable[..., Any]]:
    waiting = [cell.cell_contents for cell in function.__closure__ or ()]
    for value in waiting:
        value = getattr(value, "py_func", value)
        if isinstance(value, tuple):
            waiting += value
        elif hasattr(value, "__code__") and id(value) not in seen:
            seen.add(id(value))
            yield value
            yield from _enclosed(value, seen)


@cache
def _is_library(top: str) -> bool:
    place = place_of(top)
    return top in sys.stdlib_module_names or (place is not None and is_installed(place))
