"""A KEEL set as a folder or a zip: `NAME.dat`, and folds such as `NAME-5-1tra.dat`."""

import re
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import IO

import pandas as pd

from evofuzzy.data.dataset import Dataset
from evofuzzy.data.grid import Text
from evofuzzy.data.keel.parser import parse_keel
from evofuzzy.data.table import Reading, Table, require_small
from evofuzzy.errors import InputError

_FOLD = re.compile(
    r"(?P<stem>.+)-(?P<partition>(?P<count>\d{1,3})(?P<variant>[a-z]\w*|))-\d+(tra|tst)\.dat"
)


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
    """The files of one set. Their names may differ in case."""

    def __init__(self, source: str, contents: Mapping[str, bytes], reading: Reading) -> None:
        self._source, self._contents, self._reading = source, contents, reading
        self._names = {name.lower(): name for name in contents}
        folds = {name: found for name in self._names if (found := _FOLD.fullmatch(name))}
        stems = {folds[name]["stem"] if name in folds else name[:-4] for name in self._names}
        if len(stems) != 1:
            held = f"{len(stems)} data sets; name one .dat file" if stems else "no .dat file"
            raise InputError(f"{source}: it holds {held}")
        self._stem = stems.pop()
        # The usual partition comes before a variant of it. 5x2 tests each row five times.
        partitions = {
            (f["variant"], int(f["count"])) for f in folds.values() if f["variant"] != "x2"
        }
        self._variant, self._n_folds = min(partitions, key=lambda p: (p[0], -p[1]), default=("", 0))
        self._notes: list[str] = []
        n_unused = len({found["partition"] for found in folds.values()}) - bool(partitions)
        if self._variant or n_unused:
            used = f"{self._stem}-{self._n_folds}{self._variant}" if partitions else "none"
            self._notes.append(f"of the partitions here, the folds use {used}")

    def whole(self) -> Table:
        if f"{self._stem}.dat" in self._names or not self._n_folds:
            return self._table(f"{self._stem}.dat")
        tests = [test for _, test in self.folds]
        frame = pd.concat([test.frame for test in tests], ignore_index=True)
        nominal = tests[0].frame.select_dtypes("category")  # each file may declare other levels
        return replace(tests[0], frame=frame.astype(dict.fromkeys(nominal, "category")))

    def dataset(self, name: str, target: str | None) -> Dataset:
        everything = self.whole()
        whole = Dataset.from_table(name, everything, target, self._reading)

        def rows(table: Table) -> Dataset:
            if not table.frame.columns.equals(everything.frame.columns):
                raise InputError(f"{table.source}: its columns differ from those of the whole set")
            frame = table.frame.dropna(subset=whole.y.name).reset_index(drop=True)
            X, y = frame[whole.X.columns], frame[whole.y.name]
            weight = None if whole.weight is None else frame[whole.weight.name].astype(float)
            return Dataset(name, X, y, spelling=whole.spelling, weight=weight)

        folds = tuple((rows(train), rows(test)) for train, test in self.folds)
        n_tested = sum(len(test.frame) for _, test in self.folds)
        if folds and n_tested != len(everything.frame):
            raise InputError(
                f"{self._source}: its folds test {n_tested:,} rows, and the set has "
                f"{len(everything.frame):,}; to do without them, name {everything.source}"
            )
        if not folds:
            self._notes.append("it has no published folds")
        notes = (*whole.notes, *self._notes)
        return replace(whole, published_folds=folds, notes=notes, is_benchmark=True)

    @cached_property
    def folds(self) -> list[tuple[Table, Table]]:
        """Training and test parts. Each must train on just the rows that the others test."""
        folds = []
        for fold in range(1, self._n_folds + 1):
            name = f"{self._stem}-{self._n_folds}{self._variant}-{fold}"
            train, test = self._table(f"{name}tra.dat"), self._table(f"{name}tst.dat")
            if self._n_folds > 2 and len(test.frame) > len(train.frame):
                train, test = test, train
                self._notes.append(f"fold {fold}'s two files were swapped, and are put right")
            folds.append((train, test))
        tested = sum(_checksum(test) for _, test in folds)
        for train, test in folds:
            if _checksum(train) + _checksum(test) != tested:
                raise InputError(
                    f"{self._source}: its test parts do not make up the set once, as "
                    f"{Path(train.source).name} and {Path(test.source).name} hold it"
                )
        return folds

    def _table(self, name: str) -> Table:
        source = str(Path(self._source, self._names.get(name, name)))
        if name not in self._names:
            raise InputError(f"{source}: this file is missing, so the folds are incomplete")
        return parse_keel(Text.of(self._contents[self._names[name]], source), self._reading, source)


def _checksum(table: Table) -> int:
    """Of the rows in any order. That of two tables together is the sum of theirs."""
    return int((pd.util.hash_pandas_object(table.frame, index=False).to_numpy() >> 32).sum())


def _is_data(name: str) -> bool:
    return name.lower().endswith(".dat") and not name.startswith(".")
