"""The code behind a method. A user's own files travel with each cell, and run from that copy.

So what runs is what was hashed, whatever a worker's disk or this process's memory holds.
"""

import ast
import hashlib
import os
import sys
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib import invalidate_caches
from importlib.abc import MetaPathFinder, SourceLoader
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from evofuzzy.errors import InputError
from evofuzzy.sources import (
    PACKAGE,
    Source,
    as_loaded,
    digest_of,
    imports,
    is_installed,
    on_disk,
    place_of,
    reachable,
    remember,
    top_of,
)

_swapping = threading.RLock()
_loaded: dict[tuple[str, ...], dict[str, ModuleType]] = {}
"""By version of a user's files: their modules, so that a process compiles their kernels once."""


@dataclass(frozen=True, repr=False)
class UserCode(MetaPathFinder):
    """Modules by name. Most methods have none."""

    files: Mapping[str, Source] = field(default_factory=dict)
    data: str = ""
    """A hash of the data files that these name. Those do not travel."""

    @classmethod
    def behind(cls, module: str, folder: Path | None) -> "UserCode":
        """A module and all that it imports, but for libraries. `folder` is searched first."""
        top = top_of(module)
        if top == "__main__":
            raise InputError("workers cannot import __main__: put the estimator in a module")
        if top in sys.stdlib_module_names and folder and (folder / f"{top}.py").is_file():
            raise InputError(f"{folder / top}.py has the name of a module of Python: rename it")
        invalidate_caches()  # the file may be new

        def read(name: str) -> Source | None:
            place = _users_place(top_of(name), folder)
            return on_disk(name, place) if place else None

        files = reachable([module], read)
        texts = [text for source in files.values() for text in _literals(source)]
        return cls(files, digest_of_named(texts, [each.path.parent for each in files.values()]))

    @cached_property
    def digest(self) -> str:
        return digest_of(self.files) + self.data

    @property
    def imported(self) -> set[str]:
        """The modules of ours and of libraries that these files import."""
        names = {each for file in self.files.items() for each in imports(*file)}
        return {name for name in names if top_of(name) not in self.files}

    @contextmanager
    def importable(self) -> Iterator[None]:
        """Inside, these names import these files. Outside, they mean what they did before."""
        if not self.files:
            yield
            return
        with _swapping:
            if self in sys.meta_path:
                yield
                return
            version = self.digest, *(str(source.path) for source in self.files.values())
            hidden = self._unload()
            sys.modules.update(_loaded.get(version, {}))
            sys.meta_path.insert(0, self)
            try:
                yield
            finally:
                sys.meta_path.remove(self)
                _loaded[version] = self._unload()
                sys.modules.update(hidden)

    def find_spec(self, name: str, *_: Any, **__: Any) -> ModuleSpec | None:
        if not (source := self.files.get(name)):
            return None
        spec = spec_from_file_location(name, source.path, loader=_Loader(source))
        remember(spec, source)
        return spec

    def _unload(self) -> dict[str, ModuleType]:
        names = [name for name in list(sys.modules) if top_of(name) in self.files]
        return {name: sys.modules.pop(name) for name in names}

    def __repr__(self) -> str:
        return f"UserCode({self.digest})"


class _Loader(SourceLoader):
    """It keeps no bytecode, by which Python misses an edit made within the same second."""

    def __init__(self, source: Source) -> None:
        self._source = source

    def get_filename(self, _: str) -> str:
        return str(self._source.path)

    def get_data(self, path: str) -> bytes:
        return self._source.text if Path(path) == self._source.path else Path(path).read_bytes()


@cache
def our_digest(modules: tuple[str, ...]) -> str:
    """Of those of the modules that are ours, with all of ours that they import."""
    found = reachable(modules, lambda name: as_loaded(name) if top_of(name) == PACKAGE else None)
    return digest_of(found)


def digest_of_named(values: Iterable[Any], folders: Iterable[Path] = ()) -> str:
    """Of the files that any of these name: here, in `folders`, or in one that another names."""
    names = sorted({str(each) for each in values if isinstance(each, str | Path)})

    def within(places: Iterable[Path]) -> list[Path]:
        return [place / name for place in dict.fromkeys(places) for name in names]

    named = within([Path(), *folders])
    digests = set()
    for path in filter(os.path.isfile, [*named, *within(filter(os.path.isdir, named))]):
        with suppress(OSError), path.open("rb") as file:
            digests.add(path.name + hashlib.file_digest(file, "sha256").hexdigest())
    return hashlib.sha256(ascii(sorted(digests)).encode()).hexdigest() if digests else ""


def _literals(source: Source) -> Iterator[Any]:
    with suppress(SyntaxError, ValueError):  # importing it will say so
        nodes = ast.walk(ast.parse(source.text))
        yield from (node.value for node in nodes if isinstance(node, ast.Constant))


def library_digests(modules: Iterable[str]) -> dict[str, str]:
    """Of the other packages that hold them. A user's own may be installed anew as one version."""
    return {top: _library_digest(top) for top in set(map(top_of, modules)) - {PACKAGE}}


@cache
def _library_digest(top: str) -> str:
    digest = hashlib.sha256()
    if place := place_of(top):
        for path in [place] if place.is_file() else sorted(place.rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def _users_place(top: str, folder: Path | None) -> Path | None:
    """In Python's order for a script in `folder`, where a folder with no `__init__.py` is last."""
    if top in ("", PACKAGE) or top in sys.stdlib_module_names:
        return None
    if folder and (folder / top / "__init__.py").is_file():
        return folder / top
    if folder and (folder / f"{top}.py").is_file():
        return folder / f"{top}.py"
    if place := place_of(top):
        return None if is_installed(place) else place
    return folder / top if folder and (folder / top).is_dir() else None
