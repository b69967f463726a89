"""Series without dates, whose rows may be placed by a count such as seconds from the start."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evofuzzy.data.times import read_times
from evofuzzy.errors import InputError
from evofuzzy.forecast.columns import is_named_as_time
from evofuzzy.levels import FEW_LEVELS, level_name

_NAMED_AS_COUNT = re.compile(
    r"(?i)(?:t|yr|wk|step|(?:day|hour|minute|second)s?|time)(?: ?[(\[].*)?"
)
_YEAR_LAST = r"\d{3,4}(?:19|20)\d\d"


def is_count(cells: pd.Series) -> bool:
    """Whether it holds numbers that do not begin with a date."""
    if cells.dtype.kind not in "fiu":
        return False
    with suppress(InputError):
        return read_times(cells.head(3)).clock.year[0] not in range(1600, 2200)
    return True


def is_clock(cells: pd.Series) -> bool:
    """Whether both its name and its steps are those of a count of time."""
    return _is_named(cells.name) and _ticks(cells)


def usual_step(counts: NDArray[np.float64]) -> float:
    steps = np.diff(np.unique(counts))
    return float(np.quantile(steps, 0.5, method="lower")) if len(steps) else 1.0


def slots_of(counts: NDArray[np.float64], step: float) -> NDArray[np.float64]:
    """Each row's period. Steps are rounded one by one, so that rounding errors do not add up."""
    distinct, rank = np.unique(counts, return_inverse=True)
    steps = np.diff(distinct, prepend=distinct[0]) / step
    return np.asarray(np.where(steps < 1 / 2, steps, steps.round()).cumsum().round()[rank])


def count_column(others: pd.DataFrame) -> str | None:
    """Of one series' columns that have no role, the one that counts its periods.

    Rows that are newest first, or skip periods, would give wrong lags. So a column that may tell
    of either is not passed over.
    """
    for name, cells in others.items():
        if is_clock(cells) and cells.is_monotonic_increasing:
            return str(name)
    for name, cells in others.items():
        if _may_be_time(cells.dropna()):
            first = ", ".join(map(level_name, cells.dropna().head(2)))
            how = "" if cells.dtype.kind in "fiu" else " and a --time-format"
            raise InputError(
                f"column {name!r} ({first[:60]}, …) may tell the time. If so, give "
                f"--time {name}{how}; if the rows are evenly spaced and oldest first, --drop {name}"
            )
    return None


def _is_named(name: object) -> bool:
    return is_named_as_time(name) or bool(_NAMED_AS_COUNT.fullmatch(str(name)))


def _runs_one_way(cells: pd.Series) -> bool:
    is_sorted = cells.is_monotonic_increasing or cells.is_monotonic_decreasing
    return cells.dtype.kind in "fiu" and len(cells) > 2 and is_sorted and cells.is_unique


def _ticks(cells: pd.Series) -> bool:
    """As a clock does, and a meter does not: by about one step, or by a whole number of them."""
    if not _runs_one_way(cells):
        return False
    steps = abs(np.diff(counts := cells.to_numpy(float))) / usual_step(counts)
    return bool((abs(steps - np.maximum(steps.round(), 1)) < 1 / 4).all())


def _may_be_time(cells: pd.Series) -> bool:
    first = cells.head(50).astype(object).map(level_name).astype(str)
    if cells.nunique() <= min(FEW_LEVELS, len(cells) / 2):
        return False
    if cells.dtype.kind not in "fiu":
        return bool(cells.dtype == "category" and first.str.contains(r"\d").all())
    if _ticks(cells):
        counts = cells.to_numpy(float)
        return not np.array_equal(slots_of(counts, usual_step(counts)), np.arange(len(cells)))
    return (_runs_one_way(cells) and _is_named(cells.name)) or first.str.fullmatch(_YEAR_LAST).all()
