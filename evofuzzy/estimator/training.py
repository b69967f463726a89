"""A user's training data, checked and encoded."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils.validation import column_or_1d

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.columns import column_of, encode, level_name, numbers
from evofuzzy.fuzzy.inference import Matrix
from evofuzzy.fuzzy.variables import Nominal, Numeric, Variable

MAX_INPUTS = 10_000
MAX_LEVELS = 1_000
MAX_MAGNITUDE = 1e150  # squares must stay finite


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """Rows of positive weight. Missing cells are filled, and the weights sum to 1."""

    inputs: tuple[Variable, ...]
    output: Numeric
    X: Matrix
    y: NDArray[np.float64]
    weight: NDArray[np.float64]

    @cached_property
    def mean(self) -> float:
        return self.output.low + float(self.weight @ (self.y - self.output.low))

    @cached_property
    def distinct(self) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """The first of each set of identical rows, and the weight of that whole set."""
        first = np.flatnonzero(~self._copy_of.duplicated())
        return first, np.bincount(self._copy_of, self.weight).astype(np.float64)

    @cached_property
    def n_independent(self) -> float:
        """Kish's effective number of rows, where copies of a row count once."""
        weights = pd.Series(self.weight).groupby(self._copy_of).max().to_numpy()
        return float(weights.sum() ** 2 / (weights @ weights))

    @cached_property
    def _copy_of(self) -> pd.Series:
        rows = pd.DataFrame(self.X, copy=False).assign(target=self.y)
        return pd.Series(pd.factorize(pd.util.hash_pandas_object(rows, index=False))[0])

    def half_mse(self, predictions: NDArray[np.float64] | float) -> float:
        return float(self.weight @ np.square(self.y - predictions)) / 2


def training_set(frame: pd.DataFrame, y: Any, sample_weight: Any) -> TrainingSet:
    """`frame` has text for column names."""
    if not 1 <= frame.shape[1] <= MAX_INPUTS:
        raise InputError(f"X has {frame.shape[1]} columns; it needs 1 to {MAX_INPUTS:,}")
    if frame.empty:
        raise InputError("X has no rows")
    target = _target(y, len(frame))
    weight = _weights(sample_weight, len(frame))
    if not (kept := weight > 0).all():
        frame, target, weight = frame[kept], target[kept], weight[kept]
    inputs = tuple(_variable(column_of(frame, name)) for name in frame.columns)
    X = encode(frame, inputs, range(len(inputs)))
    for column, variable in zip(X.T, inputs, strict=True):
        column[np.isnan(column)] = variable.encoded_fill
    return TrainingSet(inputs, _numeric(target), X, numbers(target), weight / weight.sum())


def _target(y: Any, n_rows: int) -> pd.Series:
    if y is None:
        raise InputError("fit requires y to be passed, but the target y is None")
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    target = y if isinstance(y, pd.Series) else pd.Series(column_or_1d(y, warn=True))
    target = target.rename("y" if target.name is None else str(target.name))
    if len(target) != n_rows:
        raise InputError(f"X has {n_rows} rows, and the target has {len(target)}")
    if (missing := target.isna()).any():
        raise InputError(f"target {target.name!r}, row {missing.idxmax()}: it is missing (NaN)")
    return target


def _weights(sample_weight: Any, n_rows: int) -> NDArray[np.float64]:
    if sample_weight is None:
        return np.ones(n_rows)
    weight = np.asarray(sample_weight, dtype=float)
    if weight.shape != (n_rows,):
        raise InputError(f"sample_weight has shape {weight.shape}, and X has {n_rows} rows")
    if not (valid := np.isfinite(weight) & (weight >= 0)).all():
        raise InputError(f"sample_weight, row {valid.argmin()}: it must be finite and at least 0")
    if not weight.any():
        raise InputError("every sample_weight is zero, so there is no row to learn from")
    return np.asarray(weight / weight.max())


def _variable(cells: pd.Series) -> Variable:
    is_category = isinstance(cells.dtype, pd.CategoricalDtype)
    content = pd.api.types.infer_dtype(cells)
    if cells.notna().any() and (is_category or content in ("string", "boolean")):
        return _nominal(cells)
    return _numeric(cells)


def _nominal(cells: pd.Series) -> Nominal:
    counts = cells.value_counts(sort=False)
    counts = counts[counts > 0].groupby(level_name).sum()
    if len(counts) > MAX_LEVELS:
        raise InputError(
            f"column {cells.name!r} has {len(counts):,} levels, and the limit is {MAX_LEVELS:,}: "
            "drop it, or group its levels"
        )
    return Nominal(cells.name, tuple(counts.index), counts.idxmax())


def _numeric(cells: pd.Series) -> Numeric:
    values = numbers(cells)
    present = values[~np.isnan(values)]
    if not len(present):
        return Numeric(cells.name, 0.0, 0.0, 0.0)
    low, high = float(present.min()), float(present.max())
    if max(-low, high) > MAX_MAGNITUDE:
        raise InputError(f"column {cells.name!r} has values beyond ±{MAX_MAGNITUDE:g}: rescale it")
    return Numeric(cells.name, low, high, float(np.median(present)))
