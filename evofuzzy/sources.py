"""The source files that some code rests on, found by reading its imports and running nothing.

A kernel's cache and an experiment's cells are keyed on them.
"""

import ast
import hashlib
import re
import site
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import Any, NamedTuple

PACKAGE = "evofuzzy"
_DEFINITION = re.compile(rb"^(@|def |class )", re.MULTILINE)


class Source(NamedTuple):
    path: Path
    """Of a package, its `__init__.py`, even if it has none."""
    text: bytes

    @property
    def is_package(self) -> bool:
        return self.path.name == "__init__.py"


def reachable(names: Iterable[str], read: Callable[[str], Source | None]) -> dict[str, Source]:
    """These modules and all that they import, as far as `read` gives their source."""
    seen: dict[str, Source | None] = {}
    waiting = list(names)
    while waiting:
        if (name := waiting.pop()) in seen:
            continue
        seen[name] = source = read(name)
        if source:
            waiting += imports(name, source)
            # Our own root only lists the public names, and would tie every file to every other.
            if (parent := name.rpartition(".")[0]) not in ("", PACKAGE):
                waiting.append(parent)
    return {name: source for name, source in seen.items() if source}


def digest_of(sources: Mapping[str, Source]) -> str:
    """It does not depend on where the files lie."""
    digest = hashlib.sha256()
    for name in sorted(sources):
        digest.update(name.encode() + hashlib.sha256(sources[name].text).digest())
    return digest.hexdigest()


def top_of(name: str) -> str:
    return name.partition(".")[0]


def place_of(top: str) -> Path | None:
    """The folder or the file from which Python would import a top-level module."""
    with suppress(ImportError, ValueError):
        if top not in sys.stdlib_module_names and (spec := find_spec(top)):
            places = spec.submodule_search_locations or [spec.origin or ""]
            return next((Path(place) for place in places if place), None)
    return None


def is_installed(place: Path) -> bool:
    return any(place.is_relative_to(folder) for folder in _installation_folders())


def on_disk(name: str, place: Path) -> Source | None:
    """`place` is that of the module's top level."""
    if place.suffix == ".py":
        return None if "." in name or not place.is_file() else Source(place, place.read_bytes())
    stem = place.joinpath(*name.split(".")[1:])
    for path in stem / "__init__.py", stem.with_name(f"{stem.name}.py"):
        if path.is_file():
            return Source(path, path.read_bytes())
    return Source(stem / "__init__.py", b"") if stem.is_dir() else None


def as_loaded(name: str) -> Source | None:
    """The source as first seen since the module was loaded: a later edit is not what runs."""
    spec = getattr(sys.modules.get(name), "__spec__", None)
    if known := getattr(spec, "evofuzzy_source", None):
        return Source(*known)
    parent = sys.modules.get(name.rpartition(".")[0])
    if spec is None and parent and not hasattr(parent, "__path__"):
        return None  # a name inside a module
    source = on_disk(name, place) if (place := place_of(top_of(name))) else None
    if spec and source:
        remember(spec, source)
    return source


def remember(spec: Any, source: Source) -> None:
    """Reloading a module gives it a new spec, and so forgets this."""
    spec.evofuzzy_source = source


@cache
def imports(name: str, source: Source) -> tuple[str, ...]:
    """What its import statements may name as modules, in functions too."""
    package = name if source.is_package else name.rpartition(".")[0]
    found: list[str] = []
    with suppress(SyntaxError, ValueError):  # importing it will say so
        for node in _statements(_parsed_to_last_import(source.text)):
            if isinstance(node, ast.Import):
                found += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                with suppress(ImportError):
                    module = resolve_name("." * node.level + (node.module or ""), package)
                    found += [module, *(f"{module}.{alias.name}" for alias in node.names)]
    return tuple(found)


def _parsed_to_last_import(text: bytes) -> ast.AST:
    """Each process that predicts comes here, and most of a file lies below its imports."""
    if definition := _DEFINITION.search(text, text.rfind(b"import") + 1):
        with suppress(SyntaxError):  # it was cut inside a string
            return ast.parse(text[: definition.start()])
    return ast.parse(text)


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    for field in "body", "orelse", "handlers", "finalbody", "cases":
        for child in getattr(node, field, ()):
            yield child
            yield from _statements(child)


@cache
def _installation_folders() -> list[str]:
    return [*site.getsitepackages(), site.getusersitepackages()]
