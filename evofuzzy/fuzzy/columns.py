"""Matching a user's rows to a system's variables, and encoding them as numbers."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.arrays import Matrix
from evofuzzy.fuzzy.variables import Nominal, Variable
from evofuzzy.levels import level_name

Rows: TypeAlias = Any
"""A DataFrame, an array or a list of rows; or one row as a Series, a mapping or a sequence."""

UNSEEN = -1


def as_frame(rows: Rows, inputs: Sequence[Variable]) -> pd.DataFrame:
    """Label the columns as the variables are named. Unlabelled columns count by position."""
    if isinstance(rows, pd.Series):
        rows = rows.to_frame().T.infer_objects()
    elif isinstance(rows, Mapping):
        rows = pd.DataFrame(rows if any(map(np.ndim, rows.values())) else [rows])
    elif not isinstance(rows, pd.DataFrame):
        cells = np.atleast_2d(rows if isinstance(rows, np.ndarray) else np.array(rows, object))
        if cells.ndim > 2:
            raise InputError(f"the rows have {cells.ndim} dimensions, and a table has 2")
        rows = pd.DataFrame(cells, copy=False).set_axis(range(cells.shape[1]), axis=1)
        return _by_position(rows, inputs)
    labelled = rows.set_axis([str(label) for label in rows.columns], axis=1)
    if has_names(rows) or all(variable.name in labelled for variable in inputs):
        return labelled
    return _by_position(rows, inputs)


def has_names(frame: pd.DataFrame) -> bool:
    return not frame.columns.equals(pd.RangeIndex(frame.shape[1]))


def encode(frame: pd.DataFrame, inputs: Sequence[Variable], needed: Iterable[int]) -> Matrix:
    """A column for each variable. Those that are not needed are never touched, and stay 0."""
    matrix = np.zeros((len(frame), len(inputs)), order="F")
    for position in needed:
        variable = inputs[position]
        cells = column_of(frame, variable.name)
        nominal = variable.levels if isinstance(variable, Nominal) else None
        matrix[:, position] = numbers(cells) if nominal is None else level_codes(cells, nominal)
    return matrix


def column_of(frame: pd.DataFrame, name: str) -> pd.Series:
    if name not in frame:
        raise InputError(f"the data has no column {name!r}, which the model needs")
    if (cells := frame[name]).ndim > 1:
        raise InputError(f"the data has two columns named {name!r}")
    return cells


def numbers(cells: pd.Series) -> NDArray[np.float64]:
    """A column as floats, with NaN where it is empty."""
    if cells.dtype.kind in "mMc":
        raise InputError(f"column {cells.name!r} holds {cells.dtype}: convert it to real numbers")
    parsed = cells if cells.dtype.kind in "fiub" else pd.to_numeric(cells, errors="coerce")
    values: NDArray[np.float64] = parsed.to_numpy(dtype=float, na_value=np.nan)
    if not np.isfinite(values).all():
        wrong = np.isinf(values) | (np.isnan(values) & cells.notna().to_numpy())
        if wrong.any():
            row, unit = int(wrong.argmax()), "line" if cells.index.name == "line" else "row"
            raise InputError(
                f"column {cells.name!r}, {unit} {cells.index[row]}: "
                f"{str(cells.iloc[row])!r} is not a finite number"
            )
    return values


def level_codes(cells: pd.Series, levels: Sequence[str]) -> NDArray[np.float64]:
    positions, distinct = pd.factorize(cells)
    known = {level: code for code, level in enumerate(levels)}
    codes = [known.get(level_name(cell), UNSEEN) for cell in distinct]
    return np.array([*codes, np.nan]).take(np.asarray(positions))  # missing is at position -1


def _by_position(frame: pd.DataFrame, inputs: Sequence[Variable]) -> pd.DataFrame:
    if frame.shape[1] != len(inputs):
        raise InputError(f"the rows have {frame.shape[1]} columns, and the model has {len(inputs)}")
    return frame.set_axis([variable.name for variable in inputs], axis=1)
