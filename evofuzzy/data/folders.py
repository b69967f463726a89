"""A KEEL set as a folder or a zip: `NAME.dat`, and folds such as `NAME-5-1tra.dat`."""

import re
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import IO

import pandas as pd

from evofuzzy.data.dataset import Dataset
from evofuzzy.data.keel import parse_keel
from evofuzzy.data.table import Reading, Table, decode, require_small
from evofuzzy.errors import InputError

_FOLD = re.compile(r"(?P<stem>.+)-(?P<count>\d{1,3})-\d+(tra|tst)\.dat")


def read_folder(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.iterdir() if _is_data(path.name)}


def read_zip(file: Path | IO[bytes], source: str) -> dict[str, bytes]:
    """The `.dat` files by base name, so that no entry can name a path elsewhere."""
    try:
        with zipfile.ZipFile(file) as archive:
            entries = [(PurePosixPath(entry.filename).name, entry) for entry in archive.infolist()]
            entries = [(name, entry) for name, entry in entries if _is_data(name)]
            require_small(sum(entry.file_size for _, entry in entries), source)
            if len(dict(entries)) < len(entries):
                raise InputError(f"{source}: it holds two .dat files of one name; unpack it")
            return {name: archive.read(entry) for name, entry in entries}
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise InputError(f"{source}: not a readable zip file ({error})") from None


class KeelFiles:
    """The files of one set."""

    def __init__(self, source: str, contents: Mapping[str, bytes], reading: Reading) -> None:
        self._source, self._contents, self._reading = source, contents, reading
        folds = {name: found for name in contents if (found := _FOLD.fullmatch(name))}
        stems = {folds[name]["stem"] if name in folds else name[:-4] for name in contents}
        if len(stems) != 1:
            held = f"{len(stems)} data sets; name one .dat file" if stems else "no .dat file"
            raise InputError(f"{source}: it holds {held}")
        self._stem = stems.pop()
        self._n_folds = max((int(found["count"]) for found in folds.values()), default=0)

    def whole(self) -> Table:
        if f"{self._stem}.dat" in self._contents or not self._n_folds:
            return self._table(f"{self._stem}.dat")
        parts = [self._part(fold, "tst") for fold in range(self._n_folds)]
        frame = pd.concat([part.frame for part in parts], ignore_index=True)
        nominal = parts[0].frame.select_dtypes("category")  # each file may declare other levels
        return replace(parts[0], frame=frame.astype(dict.fromkeys(nominal, "category")))

    def dataset(self, name: str, target: str | None) -> Dataset:
        everything = self.whole()
        whole = Dataset.from_table(name, everything, target, self._reading)

        def rows(fold: int, role: str) -> Dataset:
            table = self._part(fold, role)
            if not table.frame.columns.equals(everything.frame.columns):
                raise InputError(f"{table.source}: its columns differ from those of the whole set")
            frame = table.frame.dropna(subset=whole.y.name).reset_index(drop=True)
            return Dataset(name, frame[whole.X.columns], frame[whole.y.name])

        folds = tuple((rows(fold, "tra"), rows(fold, "tst")) for fold in range(self._n_folds))
        return replace(whole, published_folds=folds)

    def _part(self, fold: int, role: str) -> Table:
        return self._table(f"{self._stem}-{self._n_folds}-{fold + 1}{role}.dat")

    def _table(self, name: str) -> Table:
        source = str(Path(self._source, name))
        if name not in self._contents:
            raise InputError(f"{source}: this file is missing, so the folds are incomplete")
        return parse_keel(decode(self._contents[name], source), self._reading, source)


def _is_data(name: str) -> bool:
    return name.endswith(".dat") and not name.startswith(".")
