"""Checking a user's rows, targets and weights, and encoding them as a `TrainingSet`."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils.validation import column_or_1d

from evofuzzy.errors import InputError
from evofuzzy.estimator.training import BARE, Style, TrainingSet
from evofuzzy.fuzzy.columns import (
    UNSEEN,
    Rows,
    as_frame,
    checked_weights,
    column_of,
    encode,
    in_order,
    in_pandas,
    level_codes,
    numbers,
)
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.fuzzy.variables import Nominal, Numeric, Variable
from evofuzzy.levels import MAX_LEVELS, MISSING_LEVEL, PLAIN, Spelling, level_name

MAX_INPUTS = 10_000
MAX_MAGNITUDE = 1e150  # squares must stay finite


def training_set(
    frame: pd.DataFrame,
    targets: pd.DataFrame,
    sample_weight: Any,
    inputs: tuple[Variable, ...] | None = None,
    classes: NDArray[Any] | None = None,
    spelling: Spelling | None = None,
    style: Style = BARE,
) -> TrainingSet:
    """`frame` has text for column names. Later rows come with a model's `inputs` and `spelling`.

    Cells are read by `spelling`. `style` is only carried along, for the model that is learnt.
    """
    if inputs is None and not 1 <= frame.shape[1] <= MAX_INPUTS:
        raise InputError(f"X has {frame.shape[1]} columns; it needs 1 to {MAX_INPUTS:,}")
    if frame.empty or len(targets) != len(frame):
        raise InputError(f"X has {len(frame)} rows, and the target has {len(targets)}")
    weight = checked_weights(sample_weight, len(frame))
    if not (kept := weight > 0).all():
        frame, targets, weight = frame[kept], targets[kept], weight[kept]
    inputs = inputs or tuple(_variable(column_of(frame, name), spelling) for name in frame.columns)
    X = encode(frame, inputs, range(len(inputs)), spelling)
    for column, variable in zip(X.T, inputs, strict=True):
        column[np.isnan(column)] = variable.encoded_fill
    if classes is not None:
        cells = [_class_codes(column_of(targets, targets.columns[0]), classes)]
    else:
        cells = _target_columns(targets, spelling)
    y = numbers(cells[0]) if len(cells) == 1 else np.column_stack([*map(numbers, cells)])
    outputs, whole = tuple(map(_numeric, cells)), float(weight.sum())
    return TrainingSet(inputs, outputs, X, y, weight / whole, whole, classes, style=style)


def rows_for(system: RuleSystem, X: Rows, y: Any, sample_weight: Any) -> TrainingSet:
    """Rows to go on training a model with. They need only the inputs that its rules use."""
    frame, output = as_frame(X, system.inputs, system.output.names), system.output
    unused = {v.name: np.nan for v in system.inputs if v.name not in system.base.words_used}
    targets = named_as(targets_of(y, several=len(output.names) > 1), list(output.names))
    classes = np.array(output.labels) if output.labels else None
    frame = frame.assign(**unused)
    return training_set(frame, targets, sample_weight, system.inputs, classes, system.spelling)


def targets_of(y: Any, *, several: bool = False) -> pd.DataFrame:
    """A named column for each output."""
    if y is None:
        raise InputError("fit requires y to be passed, but the target y is None")
    if isinstance(y := in_pandas(y), pd.Series):
        y = y.to_frame("y" if y.name in (None, "") else y.name)
    elif not isinstance(y, pd.DataFrame):
        if several and np.ndim(y := np.asarray(y)) == 2 and y.shape[1] > 1:
            y = pd.DataFrame(y).add_prefix("y")
        else:
            y = pd.DataFrame({"y": column_or_1d(y, warn=True)})
    if y.shape[1] != 1 and not (several and y.shape[1]):
        raise InputError(f"this method predicts one target, and y has {y.shape[1]} columns")
    for name, cells in y.items():
        if (missing := cells.isna()).any():
            raise InputError(f"target {name!r}, row {missing.idxmax()}: it is missing (NaN)")
    return y.rename(columns=str)


def _target_columns(targets: pd.DataFrame, spelling: Spelling | None) -> list[pd.Series]:
    if spelling not in (None, PLAIN):  # a cell may only now turn out to be missing
        read = {name: numbers(column_of(targets, name), spelling) for name in targets.columns}
        targets = targets_of(pd.DataFrame(read, targets.index), several=True)
    return [column_of(targets, name) for name in targets.columns]


def _class_codes(labels: pd.Series, classes: NDArray[Any]) -> pd.Series:
    words = [level_name(label) for label in classes]
    codes = level_codes(labels, words)
    if (unknown := codes == UNSEEN).any():
        raise InputError(
            f"{labels[unknown].tolist()[0]!r} is none of the classes {', '.join(words)}"
        )
    return pd.Series(codes, labels.index, name=labels.name)


def _variable(cells: pd.Series, spelling: Spelling | None) -> Variable:
    is_category = isinstance(cells.dtype, pd.CategoricalDtype)
    content = pd.api.types.infer_dtype(cells)
    if cells.notna().any() and (is_category or content in ("string", "boolean")):
        return _nominal(cells)
    return _numeric(cells, spelling)


def _nominal(cells: pd.Series) -> Nominal:
    counts = cells.value_counts(sort=False)
    counts = counts[counts > 0].groupby(level_name, observed=True).sum()
    if len(counts) > MAX_LEVELS:
        raise InputError(
            f"column {cells.name!r} has {len(counts):,} levels, and the limit is {MAX_LEVELS:,}: "
            "drop it, or group its levels"
        )
    if cells.hasnans:  # what is missing may mean something, as NA may be North America
        levels = tuple(dict.fromkeys([*counts.index, MISSING_LEVEL]))
        return Nominal(cells.name, levels, MISSING_LEVEL)
    return Nominal(cells.name, tuple(counts.index), counts.idxmax())


def _numeric(cells: pd.Series, spelling: Spelling | None = None) -> Numeric:
    values = numbers(cells, spelling)
    present = values[~np.isnan(values)]
    if not len(present):
        return Numeric(cells.name, 0.0, 0.0, 0.0)
    low, high = float(present.min()), float(present.max())
    if max(-low, high) > MAX_MAGNITUDE:
        raise InputError(f"column {cells.name!r} has values beyond ±{MAX_MAGNITUDE:g}: rescale it")
    return Numeric(cells.name, low, high, float(np.median(present)))


def named_as(targets: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """In the order of `names`, and under them."""
    if targets.shape[1] != len(names):
        raise InputError(f"the model has {len(names)} outputs, and y has {targets.shape[1]}")
    return in_order(targets, names).set_axis(names, axis=1)
