"""From the name of some data to its rows."""

import io
from pathlib import Path

import pandas as pd

from evofuzzy.data.dataset import Dataset
from evofuzzy.data.folders import KeelFiles, read_folder, read_zip
from evofuzzy.data.keel import parse_keel
from evofuzzy.data.table import Table, decode
from evofuzzy.errors import InputError
from evofuzzy.files import PathLike


def load_dataset(source: PathLike, *, target: str | None = None) -> Dataset:
    """Read `keel:NAME`, `example:NAME`, a file, or a folder or zip of KEEL folds."""
    opened = _open(str(source))
    if isinstance(opened, KeelFiles):
        return opened.dataset(_name(str(source)), target)
    return Dataset.from_table(_name(str(source)), opened, target)


def load_table(source: PathLike) -> Table:
    """Every row and column of a source, whether or not it has a target."""
    opened = _open(str(source))
    return opened.whole() if isinstance(opened, KeelFiles) else opened


def _name(source: str) -> str:
    path = Path(source).resolve()
    if source.startswith(("keel:", "example:")):
        return source
    return path.name if path.is_dir() else path.stem


def _open(source: str) -> Table | KeelFiles:
    # These two modules are slow to import, and most commands need neither.
    if source.startswith("example:"):
        from evofuzzy.data.examples import example

        return example(source.removeprefix("example:"))
    if source.startswith("keel:"):
        from evofuzzy.data.repository import keel_folder

        source = str(keel_folder(source.removeprefix("keel:")))
    path = Path(source)
    if not path.exists():
        raise InputError(f"{source}: no such file; give a path, keel:NAME or example:NAME")
    if path.is_dir():
        return KeelFiles(source, read_folder(path))
    if path.suffix.lower() == ".zip":
        return KeelFiles(source, read_zip(path, source))
    text = decode(path.read_bytes(), source)
    if path.suffix.lower() == ".csv":
        return Table(source, pd.read_csv(io.StringIO(text)))
    return parse_keel(text, source)
