"""Inputs and a target, with the folds to cross-validate them on."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evofuzzy.data.roles import (
    doubts,
    find_target,
    rare_classes,
    require_no_code,
    require_one_type,
    why_useless,
)
from evofuzzy.data.table import Reading, Table, naming
from evofuzzy.errors import InputError
from evofuzzy.levels import PLAIN, Spelling, finder, folded, level_name


@dataclass(frozen=True, eq=False)
class Dataset:
    """Inputs `X` and a target `y`, as `load_dataset` read them. Nominal columns are categories.

    Fit with `model.fit(data.X, data.y, data.weight)`, and cross-validate on `folds()`.
    """

    name: str
    X: pd.DataFrame = field(repr=False)
    y: pd.Series = field(repr=False)
    notes: tuple[str, ...] = ()
    """What was left out of the file, and why."""
    left_out: pd.DataFrame = field(default_factory=pd.DataFrame, repr=False)
    """The columns that are neither inputs nor the target. Folds may be split by one."""
    published_folds: tuple[tuple["Dataset", "Dataset"], ...] = field(default=(), repr=False)
    spelling: Spelling = field(default_factory=Spelling)
    time_format: str | None = None
    """For a split by time, where the dates leave doubt."""
    weight: pd.Series | None = field(default=None, repr=False)
    """How much each row counts, in fitting and in every error."""
    is_benchmark: bool = field(default=False, repr=False)
    """KEEL's sets are shuffled row by row, copies and all, so that errors compare with papers'."""

    def __post_init__(self) -> None:
        if self.spelling != PLAIN:
            self.spelling.note_on(self.X)

    @classmethod
    def from_table(cls, name: str, table: Table, target: str | None, reading: Reading) -> Self:
        """Give each column its role, and leave out the rows that teach nothing."""
        frame, reading = table.frame, reading.for_columns(table.frame)
        for column in *reading.drop, *reading.nominal, *reading.numeric:
            table.require(column)
        target = find_target(table, target, reading)
        if (weight := table.weights(reading, [target])) is not None:
            if weight.name == target:
                raise InputError(f"{table.source}: {target!r} cannot be both target and weight")
            frame = frame.drop(columns=weight.name)
        reasons = _reasons_to_leave_out(frame, table, target, reading)
        if not (
            inputs := [column for column in frame if column not in reasons and column != target]
        ):
            raise InputError(f"{table.source}: there is no usable column besides {target!r}")
        _require_readable(table, inputs, target, reading)
        notes = [
            *table.notes,
            *(f"left out column {column!r}: {why}" for column, why in reasons.items()),
            *doubts(frame[[c for c in (*inputs, target) if c not in reading.numeric]]),
        ]
        frame = _rows_that_count(frame, target, weight, notes)
        if frame.empty:
            raise InputError(f"{table.source}: the target {target!r} is empty in every row")
        weight = None if weight is None else weight[frame.index].reset_index(drop=True)
        frame = frame.reset_index(drop=True)
        may_be_classes = not table.declares_types and target not in reading.numeric
        if has_classes := may_be_classes and _has_two_numbers(frame[target]):
            notes.append(f"the target's two values are classes, unless you give --numeric {target}")
        data = cls(
            name,
            frame[inputs],
            frame[target],
            tuple(notes),
            frame.drop(columns=[*inputs, target]),
            spelling=replace(table.spelling, weight=reading.weight),
            time_format=reading.time_format,
            weight=weight,
        )
        return data.with_classes() if has_classes or data.is_classification else data

    @property
    def is_classification(self) -> bool:
        """Whether the target holds classes."""
        return self.y.dtype.kind not in "fiu"

    @property
    def measure(self) -> str:
        """The error by which models of it are compared."""
        return "log_loss" if self.is_classification else "half_mse"

    def with_classes(self) -> Self:
        """The same data, with each value of its target as a class."""
        y = self.y if self.is_classification else self.y.map(level_name).astype("category")
        return replace(self, y=y, notes=tuple(dict.fromkeys([*self.notes, *rare_classes(y)])))

    def folds(self, split: str | None = None) -> Iterator[tuple["Dataset", "Dataset"]]:
        """Training and test rows: the published folds, or else five shuffled ones, in which
        the copies of a row stay together.

        `split` may instead be "shuffle" (row by row), "time" (in row order), "time:COLUMN"
        or "group:COLUMN". That column is then no input.
        """
        if split is None and self.published_folds:
            return iter(self.published_folds)
        from evofuzzy.data.splits import fold_rows, with_copies_together  # slow to import

        kind, _, column = (split or "shuffle").partition(":")
        columns = pd.concat([self.X, self.left_out], axis=1)
        column = finder(map(str, columns), folded)(column) or column if column else ""
        if column and column not in columns:
            raise InputError(f"{self.name}: there is no column {column!r} to split by")
        rest = replace(self, X=self.X.drop(columns=column, errors="ignore")) if column else self
        try:
            folds = fold_rows(kind, self.y, columns[column] if column else None, self.time_format)
            if split is None and not self.is_benchmark:
                folds = with_copies_together(folds, self.X, self.y)
        except InputError as error:
            raise InputError(f"{self.name}: {error}") from None
        return ((rest.take(train), rest.take(test)) for train, test in folds)

    def describe(self) -> list[str]:
        """What was read, and in which role."""
        numeric = self.X.select_dtypes("number").columns
        roles = {"numeric": numeric, "nominal": self.X.columns.difference(numeric, sort=False)}
        counts = self.X.isna().sum()
        missing = ", ".join(f"{name} {count:,}" for name, count in counts.items() if count)
        return [
            f"{self.name}: {len(self):,} rows, target {self.y.name!r}",
            *(f"{role} inputs: {', '.join(names)}" for role, names in roles.items() if len(names)),
            *([f"missing cells: {missing}"] if missing else []),
            *self.notes,
        ]

    def fingerprint(self) -> str:
        """A hash of the column names and of every cell, in order."""
        frame = pd.concat([self.X, self.y, self.weight], axis=1)
        cells = pd.util.hash_pandas_object(frame, index=False).to_numpy().tobytes()
        return hashlib.sha256(repr(list(frame.columns)).encode() + cells).hexdigest()

    def take(self, rows: NDArray[np.intp]) -> "Dataset":
        """The rows at these positions."""
        X, y = self.X.iloc[rows], self.y.iloc[rows]
        weight = None if self.weight is None else self.weight.iloc[rows]
        return Dataset(self.name, X, y, spelling=self.spelling, weight=weight)

    def __len__(self) -> int:
        return len(self.y)


def _reasons_to_leave_out(
    frame: pd.DataFrame, table: Table, target: str, reading: Reading
) -> dict[str, str]:
    """For each column that is no input and not the target. Naming a column's type keeps it."""
    kept = {*reading.nominal, *reading.numeric}
    reasons = {column: None if column in kept else why_useless(frame[column]) for column in frame}
    why = reasons.pop(target)
    if why and frame[target].dtype.kind not in "fiu" and not table.declares_types:
        raise InputError(
            f"{table.source}: {target!r} is no target, for {why}: "
            "if these are classes, give --nominal"
        )
    other_outputs = table.outputs if target in table.outputs else ()
    for column in reasons:
        if column in other_outputs or (table.inputs and column not in table.inputs + table.outputs):
            reasons[column] = "the file does not list it as an input"
        elif column in reading.drop:
            reasons[column] = "as asked"
    return {column: why for column, why in reasons.items() if why}


def _require_readable(table: Table, inputs: list[str], target: str, reading: Reading) -> None:
    for column in *inputs, target:
        require_one_type(table, column)
    for column in reading.numeric:
        if table.frame[column].dtype.kind not in "fiu":
            raise InputError(f"{table.source}: column {column!r} does not hold numbers")
    if target not in reading.numeric:
        require_no_code(table, target)


def _rows_that_count(
    frame: pd.DataFrame, target: str, weight: pd.Series | None, notes: list[str]
) -> pd.DataFrame:
    """Those with a target, and with no weight of 0. It tells of the others in `notes`."""
    unit = frame.index.name or "row"
    if len(unlabelled := frame.index[frame[target].isna()]):
        notes.append(f"left out {naming(unlabelled, unit)}: no target")
        frame = frame.drop(unlabelled)
    if weight is not None:
        notes.append(f"rows are weighted by {weight.name!r}")
        if len(idle := frame.index[weight[frame.index] == 0]):
            notes.append(f"left out {naming(idle, unit)}: weight 0")
            frame = frame.drop(idle)
    return frame


def _has_two_numbers(y: pd.Series) -> bool:
    """Two rows prove nothing."""
    return y.dtype.kind in "fiu" and len(y) > 2 and y[:100].nunique() <= 2 and y.nunique() == 2
