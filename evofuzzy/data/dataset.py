"""Inputs and a target, with the folds to cross-validate them on."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evofuzzy.data.table import Table
from evofuzzy.errors import InputError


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
    def from_table(cls, name: str, table: Table, target: str | None = None) -> Self:
        """The target is the one named, or the one that the file declares, or the last column."""
        frame = table.frame
        target = _target(table, target)
        others = table.outputs if target in table.outputs else ()
        offered = (*table.inputs, *table.outputs) if table.inputs else frame.columns
        inputs = [c for c in frame.columns if c in offered and c != target and c not in others]
        if not inputs:
            raise InputError(f"{table.source}: there is no column besides the target {target!r}")
        notes = [
            f"left out column {column!r}: the file does not list it as an input"
            for column in frame.columns.difference([*inputs, target], sort=False)
        ]
        if len(unlabelled := frame.index[frame[target].isna()]):
            notes.append(
                f"left out {len(unlabelled)} rows with no target, the first on line {unlabelled[0]}"
            )
        frame = frame.drop(unlabelled).reset_index(drop=True)
        if frame.empty:
            raise InputError(f"{table.source}: the target {target!r} is empty in every row")
        return cls(
            name, frame[inputs], frame[target], tuple(notes), frame.drop(columns=[*inputs, target])
        )

    @property
    def is_classification(self) -> bool:
        return self.y.dtype.kind not in "fiu"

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


def _target(table: Table, named: str | None) -> str:
    columns: list[str] = list(table.frame.columns)
    if named is None and len(table.outputs) > 1:
        choices = ", ".join(table.outputs)
        raise InputError(f"{table.source}: name one of its outputs as the target: {choices}")
    if named is not None and named not in columns:
        raise InputError(f"{table.source}: no column {named!r}; it has: {', '.join(columns)}")
    undeclared = [column for column in columns if column not in table.inputs]
    return named or (table.outputs or undeclared or columns)[-1]
