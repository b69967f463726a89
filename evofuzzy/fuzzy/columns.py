"""Matching a user's rows to a system's variables, and encoding them as numbers."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.arrays import Matrix
from evofuzzy.fuzzy.variables import Nominal, Numeric, Variable
from evofuzzy.levels import (
    MISSING,
    MISSING_LEVEL,
    PLAIN,
    TRUTHS,
    Spelling,
    finder,
    folded,
    folded_level,
    level_name,
    matching,
)

Rows: TypeAlias = Any
"""Any data frame, an array or a list of rows; or one row as a Series, a mapping or a sequence."""

UNSEEN = -1


def in_pandas(data: Any) -> Any:
    """Whatever has named columns, as pandas holds it. Anything else is left as it is."""
    if isinstance(data, np.ndarray):
        return pd.DataFrame(np.atleast_1d(data)) if data.dtype.names else data
    if isinstance(data, list) and data and isinstance(data[0], Mapping):
        return pd.DataFrame(data)
    if isinstance(data, pd.DataFrame | pd.Series):
        return data
    if hasattr(data, "to_pandas"):
        return data.to_pandas()
    if hasattr(data, "__arrow_c_stream__"):
        import pyarrow as pa

        return pa.table(data).to_pandas()
    return data


def as_frame(rows: Rows, inputs: Sequence[Variable], outputs: Sequence[str] = ()) -> pd.DataFrame:
    """Label the columns as the variables are named. Unlabelled columns count by position.

    A column that is named as one of the `outputs` is not taken for an input of a like name.
    """
    rows = in_pandas(rows)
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
    labels, names = [str(label) for label in rows.columns], [each.name for each in inputs]
    if not set(names) <= set(labels):
        if not has_names(rows):
            return _by_position(rows, inputs)
        meant = matching(labels, dict.fromkeys([*names, *outputs]))
        labels = [meant.get(label, label) for label in labels]
    return rows.set_axis(labels, axis=1)


def in_order(y: Any, names: Sequence[str]) -> pd.DataFrame:
    """Targets match by name if they have these names, and else by position."""
    targets = pd.DataFrame(in_pandas(y))
    return targets[list(names)] if set(targets) == set(names) else targets


def has_names(frame: pd.DataFrame) -> bool:
    return not frame.columns.equals(pd.RangeIndex(frame.shape[1]))


def encode(
    frame: pd.DataFrame,
    inputs: Sequence[Variable],
    needed: Iterable[int],
    spelling: Spelling | None = None,
) -> Matrix:
    """A column for each variable. Those that are not needed are never touched, and stay 0."""
    matrix = np.zeros((len(frame), len(inputs)), order="F")
    for position in needed:
        variable = inputs[position]
        cells = column_of(frame, variable.name)
        if isinstance(variable, Nominal):
            matrix[:, position] = level_codes(cells, variable.levels, spelling)
        else:
            matrix[:, position] = numbers(cells, spelling)
            _require_one_scale(variable, cells, matrix[:, position], spelling or PLAIN)
    return matrix


def _require_one_scale(
    variable: Numeric, cells: pd.Series, values: NDArray[np.float64], trained: Spelling
) -> None:
    """Where one table has 48% and the other no sign, that one may hold 0.48 or 48."""
    is_noted = bool(cells.attrs) and Spelling.of(cells).unit_of(variable.name) == "%"
    has_sign = is_noted or (cells.dtype.kind == "O" and _has_percent(cells))
    if has_sign == (trained.unit_of(variable.name) == "%"):
        return
    size, greatest = pd.Series(values).abs().mean(), max(map(abs, variable.ordinary))
    span = f"from {variable.low:g} to {variable.high:g}"
    if has_sign and 0 < 100 * size <= greatest:
        raise InputError(
            f"column {variable.name!r} is in %, and training had plain numbers {span}, in which "
            "1% may be 1 or 0.01: write it without the sign, as in training"
        )
    if not has_sign and size > 10 * greatest:
        raise InputError(
            f"column {variable.name!r} was in % in training, which read as numbers {span}, and "
            "these are far greater: write 48% or 0.48, and not 48"
        )


def _has_percent(cells: Iterable[Any]) -> bool:
    return any("%" in str(cell) for cell in cells)


def column_of(frame: pd.DataFrame, name: str) -> pd.Series:
    if name not in frame:
        alike = [repr(label) for label in frame if folded(str(label)) == folded(name)]
        hint = f": it is not clear that {' or '.join(alike)} means it" if alike else ""
        raise InputError(f"the data has no column {name!r}, which the model needs{hint}")
    if (cells := frame[name]).ndim > 1:
        raise InputError(f"the data has two columns named {name!r}")
    return cells


def numbers(cells: pd.Series, spelling: Spelling | None = None) -> NDArray[np.float64]:
    """A column as floats, with NaN where it is empty. Without a spelling, text must be plain."""
    if cells.dtype.kind in "mMc":
        raise InputError(f"column {cells.name!r} holds {cells.dtype}: convert it to real numbers")
    parsed = cells if cells.dtype.kind in "fiub" else _read(cells, spelling)
    kind = np.float32 if parsed.dtype == np.float32 else float
    values = (
        (spelling or PLAIN).masked(parsed.to_numpy(kind, na_value=np.nan)).astype(float, copy=False)
    )
    if (wrong := np.isinf(values)).any():
        row, unit = int(wrong.argmax()), "line" if cells.index.name == "line" else "row"
        raise InputError(
            f"column {cells.name!r}, {unit} {cells.index[row]}: "
            f"{str(cells.iloc[row])!r} is not a finite number"
        )
    return values


def _read(cells: pd.Series, spelling: Spelling | None) -> pd.Series:
    """Text is read as that of the training file was. What is no number becomes infinity."""
    plain = pd.to_numeric(pd.Series(objects := cells.to_numpy(object)), errors="coerce")
    values = plain.to_numpy(float, na_value=np.nan, copy=True)
    is_filled = cells.notna().to_numpy()
    values[is_unread := is_filled & np.isnan(values)] = np.inf
    is_all_in_doubt = (spelling and spelling.decimal == ",") or _has_percent(objects[is_unread])
    again = np.flatnonzero(is_filled if is_all_in_doubt else is_unread)
    if spelling and (places := [place for place in again if isinstance(objects[place], str)]):
        from evofuzzy.amounts import written_numbers

        texts = [text.strip() for text in objects[places]]
        spelled = [TRUTHS.get(text.lower(), text) for text in texts]
        found, unit = written_numbers(spelled, spelling.decimal or ".")
        spelling.require_unit(str(cells.name), unit)
        found = np.where(np.isnan(found), values[places], found)
        values[places] = np.where(np.isin(texts, [*MISSING, *spelling.missing]), np.nan, found)
    return pd.Series(values)


def level_codes(
    cells: pd.Series, levels: Sequence[str], spelling: Spelling | None = None
) -> NDArray[np.float64]:
    positions, distinct = pd.factorize(cells)
    known: dict[str | None, float] = {level: code for code, level in enumerate(levels)}
    names, missing = list(map(level_name, distinct)), known.get(MISSING_LEVEL, np.nan)
    if strangers := set(names) - known.keys():
        find = finder(levels, folded_level)
        markers = set(map(folded_level, (spelling or PLAIN).missing))
        for name in strangers:
            is_missing = name.strip() in MISSING or folded_level(name) in markers
            known[name] = known.get(find(name), missing if is_missing else UNSEEN)
    codes = [*map(known.get, names), missing]  # a missing cell is at position -1
    return np.array(codes, float).take(np.asarray(positions))


def checked_weights(sample_weight: Any, n_rows: int) -> NDArray[np.float64]:
    if sample_weight is None:
        return np.ones(n_rows)
    weight = np.asarray(sample_weight, dtype=float)
    if weight.shape != (n_rows,):
        raise InputError(f"sample_weight has shape {weight.shape}, and X has {n_rows} rows")
    if not (valid := np.isfinite(weight) & (weight >= 0)).all():
        raise InputError(f"sample_weight, row {valid.argmin()}: it must be finite and at least 0")
    if not weight.any():
        raise InputError("every sample_weight is zero, so no row counts")
    return weight


def _by_position(frame: pd.DataFrame, inputs: Sequence[Variable]) -> pd.DataFrame:
    if frame.shape[1] != len(inputs):
        raise InputError(f"the rows have {frame.shape[1]} columns, and the model has {len(inputs)}")
    return frame.set_axis([variable.name for variable in inputs], axis=1)
