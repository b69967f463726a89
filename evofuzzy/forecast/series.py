"""Readings with timestamps as an evenly spaced series, and its lagged table."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from evofuzzy.data.roles import holds_times
from evofuzzy.data.table import Table
from evofuzzy.errors import InputError
from evofuzzy.forecast.times import grain, period_of, timestamps, usual_step
from evofuzzy.fuzzy.columns import column_of, numbers

MAX_PERIODS = 10_000_000
MAX_LAGS = 1_000
_A_MONDAY = pd.Timestamp("1970-01-05")


@dataclass(frozen=True)
class Recipe:
    """What predicts the target in a period.

    `lags` earlier periods of the target, of `inputs` and of `known`; and this period of `known`,
    which are inputs whose future is given, such as a weather forecast. Without a `time` column the
    rows are taken as evenly spaced.
    """

    target: str
    time: str | None = None
    period: str | None = None
    lags: int = 1
    inputs: tuple[str, ...] = ()
    known: tuple[str, ...] = ()
    averaged: bool = True
    """False if the period is just the readings' own step. Each then counts for the nearest step."""

    def __post_init__(self) -> None:
        if len(set(self.columns)) < len(self.columns):
            raise InputError("a column has only one role: the target, an input, or known ahead")
        if not 1 <= self.lags <= MAX_LAGS:
            raise InputError(f"lags must be from 1 to {MAX_LAGS:,}, not {self.lags}")
        if self.period is not None and self.time is None:
            raise InputError("averaging over a period needs a time column")

    @property
    def columns(self) -> list[str]:
        return [self.target, *self.inputs, *self.known]

    @property
    def terms(self) -> dict[str, tuple[int, int]]:
        """For each input of the regressor: its place among `columns`, and its lag."""
        return {
            f"{name}(t-{lag})" if lag else f"{name}(t)": (place, lag)
            for place, name in enumerate(self.columns)
            for lag in range(name not in self.known, self.lags + 1)
        }

    def describe(self) -> str:
        spacing = f"means over {self.period}" if self.time else "rows taken as evenly spaced"
        return f"{self.target} from {', '.join(self.terms)}; {spacing}"

    def readings_in(self, table: Table) -> pd.DataFrame:
        """Without times, an empty row is all that marks a missing period."""
        frame = table.frame
        return frame if self.time else frame.reindex(frame.index.union(table.gaps))

    def series(self, readings: pd.DataFrame) -> pd.DataFrame:
        """Means over each period. One without readings stays, empty, so no gap shifts a lag."""
        values = pd.DataFrame({name: numbers(column_of(readings, name)) for name in self.columns})
        if self.time is None:
            return values
        times = timestamps(column_of(readings, self.time))
        period = period_of(self.period) if self.period else usual_step(times)
        if (times.max() - times.min()) / period > MAX_PERIODS:
            raise InputError(
                f"{times.min()} to {times.max()} is over {MAX_PERIODS:,} periods of {period}"
            )
        origin = _A_MONDAY if self.averaged and self.period else times.min().round(grain(period))
        if origin is not _A_MONDAY:
            times = (times - origin).round(period) + origin
        return values.set_axis(times).sort_index().resample(period, origin=origin).mean()

    def table(self, series: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
        """A row for each period that has its target and all its lags."""
        X = pd.DataFrame(
            {name: series.iloc[:, place].shift(lag) for name, (place, lag) in self.terms.items()}
        )
        whole = X.notna().all(axis=1) & series[self.target].notna()
        return X[whole], series[self.target][whole]


def recipe_for(
    readings: pd.DataFrame,
    target: str | None,
    time: str | None,
    period: str | None,
    lags: int,
    inputs: Sequence[str],
    known: Sequence[str],
) -> Recipe:
    """By default the target is the last column, and the time is the one column of dates."""
    dated = [name for name, cells in readings.items() if holds_times(cells)]
    if time is None and len(dated) > 1:
        raise InputError(f"{' and '.join(dated)} hold times: join them, or name one with --time")
    time = time or next(iter(dated), None)
    if target and target not in readings and target.isdecimal() and int(target) < readings.shape[1]:
        target = readings.columns[int(target)]
    return Recipe(target or readings.columns[-1], time, period, lags, tuple(inputs), tuple(known))
