"""Inputs and a target, with the folds to cross-validate them on."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evofuzzy.data.roles import require_one_type, why_useless
from evofuzzy.data.table import Reading, Table
from evofuzzy.errors import InputError
from evofuzzy.levels import level_name


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    X: pd.DataFrame = field(repr=False)
    y: pd.Series = field(repr=False)
    notes: tuple[str, ...] = ()
    """What was left out of the file, and why."""
    left_out: pd.DataFrame = field(default_factory=pd.DataFrame, repr=False)
    """The columns that are neither inputs nor the target. Folds may be split by one."""
    published_folds: tuple[tuple["Dataset", "Dataset"], ...] = field(default=(), repr=False)

    @classmethod
    def from_table(cls, name: str, table: Table, target: str | None, reading: Reading) -> Self:
        """The target is the one named, or the one that the file declares, or the last of use."""
        frame = table.frame
        for column in *reading.drop, *reading.nominal:
            _require_column(table, column)
        reasons = {c: "as asked" if c in reading.drop else why_useless(frame[c]) for c in frame}
        reasons |= {c: None for c in reading.nominal if c not in reading.drop}
        target = _target(table, target, [column for column in frame if not reasons[column]])
        others = table.outputs if target in table.outputs else ()
        for column in frame:
            if column in others or (table.inputs and column not in table.inputs + table.outputs):
                reasons[column] = "the file does not list it as an input"
        del reasons[target]
        if not (inputs := [column for column, reason in reasons.items() if not reason]):
            raise InputError(f"{table.source}: there is no usable column besides {target!r}")
        for column in *inputs, target:
            require_one_type(table, column)
        notes = [
            *table.notes,
            *(f"left out column {c!r}: {why}" for c, why in reasons.items() if why),
        ]
        if len(unlabelled := frame.index[frame[target].isna()]):
            place = f"{frame.index.name or 'row'} {unlabelled[0]}"
            notes.append(f"left out {len(unlabelled):,} rows with no target, the first on {place}")
            frame = frame.drop(unlabelled)
        if frame.empty:
            raise InputError(f"{table.source}: the target {target!r} is empty in every row")
        frame = frame.reset_index(drop=True)
        return cls(
            name, frame[inputs], frame[target], tuple(notes), frame.drop(columns=[*inputs, target])
        )

    @property
    def is_classification(self) -> bool:
        return self.y.dtype.kind not in "fiu"

    @property
    def measure(self) -> str:
        return "error_rate" if self.is_classification else "half_mse"

    def with_classes(self) -> Self:
        """The same data, with each value of its target as a class."""
        return (
            self
            if self.is_classification
            else replace(self, y=self.y.map(level_name).astype("category"))
        )

    def folds(self, split: str | None = None) -> Iterator[tuple["Dataset", "Dataset"]]:
        """Training and test rows: the published folds, or else five shuffled ones.

        `split` may instead be "shuffle", "time" (in row order), "time:COLUMN" or "group:COLUMN".
        That column is then no input.
        """
        if split is None and self.published_folds:
            return iter(self.published_folds)
        from evofuzzy.data.splits import fold_rows  # slow to import

        kind, _, column = (split or "shuffle").partition(":")
        columns = pd.concat([self.X, self.left_out], axis=1)
        if column and column not in columns:
            raise InputError(f"{self.name}: there is no column {column!r} to split by")
        rest = replace(self, X=self.X.drop(columns=column, errors="ignore")) if column else self
        try:
            folds = fold_rows(kind, self.y, columns[column] if column else None)
        except InputError as error:
            raise InputError(f"{self.name}: {error}") from None
        return ((rest.take(train), rest.take(test)) for train, test in folds)

    def describe(self) -> list[str]:
        """What was read, and in which role."""
        numeric = self.X.select_dtypes("number").columns
        roles = {"numeric": numeric, "nominal": self.X.columns.difference(numeric, sort=False)}
        return [
            f"{self.name}: {len(self):,} rows, target {self.y.name!r}",
            *(f"{role} inputs: {', '.join(names)}" for role, names in roles.items() if len(names)),
            *self.notes,
        ]

    def fingerprint(self) -> str:
        """A hash of the column names and of every cell, in order."""
        frame = pd.concat([self.X, self.y], axis=1)
        cells = pd.util.hash_pandas_object(frame, index=False).to_numpy().tobytes()
        return hashlib.sha256(repr(list(frame.columns)).encode() + cells).hexdigest()

    def take(self, rows: NDArray[np.intp]) -> "Dataset":
        return Dataset(self.name, self.X.iloc[rows], self.y.iloc[rows])

    def __len__(self) -> int:
        return len(self.y)


def _target(table: Table, named: str | None, usable: list[str]) -> str:
    columns: list[str] = list(table.frame.columns)
    if named is not None:
        is_position = named not in columns and named.isdecimal() and int(named) < len(columns)
        return _require_column(table, columns[int(named)] if is_position else named)
    if len(table.outputs) > 1:
        choices = ", ".join(table.outputs)
        raise InputError(f"{table.source}: name one of its outputs as the target: {choices}")
    undeclared = [column for column in usable if column not in table.inputs]
    return (table.outputs or undeclared or columns)[-1]


def _require_column(table: Table, name: str) -> str:
    if name not in table.frame:
        raise InputError(f"{table.source}: no column {name!r}; it has: {', '.join(table.frame)}")
    return name
