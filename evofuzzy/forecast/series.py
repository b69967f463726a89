"""Readings with timestamps as an evenly spaced series, and its lagged table."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from evofuzzy.data.roles import find_target
from evofuzzy.data.table import Reading, Table
from evofuzzy.data.times import Times, read_times
from evofuzzy.errors import InputError
from evofuzzy.forecast.columns import (
    joined,
    require_one_series,
    require_one_series_of_rows,
    time_columns,
)
from evofuzzy.forecast.counts import count_column, is_clock, is_count, slots_of, usual_step
from evofuzzy.forecast.periods import DAY, period_of, usual_period
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.columns import column_of, numbers
from evofuzzy.levels import Spelling, level_name

MAX_PERIODS = 10_000_000
MAX_LAGS = MAX_SERIES = 1_000


@dataclass(frozen=True)
class Recipe:
    """What predicts the target in a period.

    `lags` earlier periods of the target, of `inputs` and of `known`; and this period of `known`,
    which are inputs whose future is given, such as a weather forecast. Without `time` or `count`,
    the rows are taken as evenly spaced.
    """

    target: str
    time: str | None = None
    period: str | None = None
    lags: int = 1
    inputs: tuple[str, ...] = ()
    known: tuple[str, ...] = ()
    averaged: bool = True
    """False if the period is just the readings' own step. Each then counts for the nearest step."""
    time_parts: tuple[str, ...] = ()
    """The columns that complete `time`: a date's clock, or a year's month."""
    time_format: str | None = None
    """It must fit the training dates. Later dates are read with it, if it fits them."""
    by: str | None = None
    """The column that tells several series apart."""
    utc: bool = False
    """Whether to count periods in UTC, and not on the readings' own clock."""
    count: str | None = None
    """In place of `time`, a column of plain numbers such as seconds from the start."""
    step: float | None = None
    """How far `count` moves in a period."""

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
        spacing = "in the readings' own steps" if self.time else "rows taken as evenly spaced"
        if self.count:
            spacing = (
                f"in steps of {self.step:g} in {self.count}" if self.step else f"by {self.count}"
            )
        if self.period:
            spacing = f"{'means over' if self.averaged else 'in steps of'} {self.lasting(1)}"
        each = f", for each {self.by}," if self.by else ""
        return f"{self.target}{each} from {', '.join(self.terms)}; {spacing}"

    def lasting(self, count: int) -> str:
        """So many periods, in words."""
        if self.period:
            return period_of(self.period).in_words(count)
        return f"{count} period{'s' * (count != 1)}"

    def settled(self, readings: pd.DataFrame) -> Self:
        """Fix the format and the period, so that later readings are read and averaged as these."""
        if self.count and self.step is None:
            parts = self.by_series(readings).values()
            return replace(self, step=min(usual_step(self._counts(part)) for part in parts))
        if self.time is None:
            return self
        time_format = read_times(self._stamps(readings), self.time_format).format
        recipe = replace(self, time_format=time_format)
        if self.period is not None:
            return recipe
        periods = {
            usual_period(recipe._times(part).clock) for part in self.by_series(readings).values()
        }
        if len(periods) > 1:
            steps = " and ".join(sorted(periods))
            raise InputError(f"the series have different steps, {steps}: give --period")
        return replace(recipe, period=periods.pop(), averaged=False)

    def by_series(self, readings: pd.DataFrame) -> dict[str, pd.DataFrame]:
        """The readings of each series, by its name. A lone series has none."""
        if self.by is None:
            return {"": readings}
        names = column_of(readings, self.by)
        for place in names.index[names.isna()][:1]:
            raise InputError(f"column {self.by!r} is empty on {names.index.name or 'row'} {place}")
        groups = readings.groupby(self.by, observed=True, sort=False)
        if groups.ngroups > MAX_SERIES:
            raise InputError(f"{self.by!r} names over {MAX_SERIES:,} series")
        return {level_name(name): part for name, part in groups}

    def readings_in(self, table: Table) -> pd.DataFrame:
        """Without times, an empty row is all that marks a missing period."""
        frame = table.frame
        if self.time or self.count:
            return frame
        frame = frame.reindex(frame.index.union(table.gaps))
        if self.by in frame:
            frame.loc[list(table.gaps), self.by] = frame[self.by].ffill()
        return frame

    def series(self, readings: pd.DataFrame, spelling: Spelling | None = None) -> pd.DataFrame:
        """Means over each period. One without readings stays, empty, so no gap shifts a lag."""
        columns = {name: numbers(column_of(readings, name), spelling) for name in self.columns}
        values = pd.DataFrame(columns)
        taken = [*self.columns, self.time, self.count, *self.time_parts]
        others = readings.drop(columns=taken, errors="ignore")
        if self.time is None and self.count is None:
            require_one_series_of_rows(others, values)
            return values
        if self.period is None and self.step is None:
            return self.settled(readings).series(readings, spelling)
        if self.period is None:
            return self._by_count(readings, others, values)
        period, (times, utc, _) = period_of(self.period), self._times(readings)
        if period.length < DAY:  # hours run on through a change of clocks, and days do not
            times = utc + (times - utc)[utc.argmax()]
        if (times.max() - times.min()) / period.length > MAX_PERIODS:
            raise InputError(
                f"{times.min()} to {times.max()} is over {MAX_PERIODS:,} periods of {self.period}"
            )
        slots, start, step = period.slots(times, self.averaged)
        require_one_series(others, values, utc, slots, self.averaged)
        index = pd.date_range(start, periods=slots.max() + 1, freq=step, name=self.time)
        return values.groupby(slots).mean().reindex(np.arange(len(index))).set_axis(index)

    def table(self, series: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
        """A row for each period that has its target and all its lags."""
        X = pd.DataFrame(
            {name: series.iloc[:, place].shift(lag) for name, (place, lag) in self.terms.items()}
        )
        whole = X.notna().all(axis=1) & series[self.target].notna()
        return X[whole], series[self.target][whole]

    def _by_count(
        self, readings: pd.DataFrame, others: pd.DataFrame, values: pd.DataFrame
    ) -> pd.DataFrame:
        counts = self._counts(readings)
        if not (slots := slots_of(counts, self.step or 1)).max() < MAX_PERIODS:
            raise InputError(f"column {self.count!r} spans over {MAX_PERIODS:,} of its steps")
        ranks, periods = pd.factorize(counts, sort=True)[0], slots.astype(np.int64)
        require_one_series(others, values, pd.DatetimeIndex(ranks), periods, averaged=True)
        return values.groupby(periods).mean().reindex(pd.RangeIndex(periods.max() + 1))

    def _counts(self, readings: pd.DataFrame) -> Array:
        counts = numbers(column_of(readings, str(self.count)))
        for place in readings.index[np.isnan(counts)][:1]:
            raise InputError(
                f"column {self.count!r} is empty on {readings.index.name or 'row'} {place}"
            )
        return counts

    def _stamps(self, readings: pd.DataFrame) -> pd.Series:
        return joined([column_of(readings, str(name)) for name in (self.time, *self.time_parts)])

    def _times(self, readings: pd.DataFrame) -> Times:
        times = read_times(self._stamps(readings), fallback=self.time_format)
        return times._replace(clock=times.utc) if self.utc else times


def recipe_for(
    table: Table,
    target: str | None,
    reading: Reading,
    *,
    time: str | None = None,
    by: str | None = None,
    period: str | None = None,
    lags: int = 1,
    inputs: tuple[str, ...] = (),
    known: tuple[str, ...] = (),
) -> Recipe:
    """By default the target is the last column, and the time is the one column of dates."""
    is_guess, target = target is None, find_target(table, target, reading)
    with table.blamed():
        if is_guess and is_clock(table.frame[target]):
            raise InputError(
                f"the last column, {target!r}, is no target, for it counts the time: "
                "name the target with --target"
            )
        taken = [target, by, *inputs, *known]
        others, time_format = table.frame.drop(columns=taken, errors="ignore"), reading.time_format
        if time and not time_format and is_count(column_of(table.frame, time)):
            return Recipe(target, None, period, lags, inputs, known, by=by, count=time)
        if found := time_columns(others, time, time_format):
            first, *parts = found
            return Recipe(
                target,
                first,
                period,
                lags,
                inputs,
                known,
                time_parts=tuple(parts),
                time_format=time_format,
                by=by,
            )
        recipe = Recipe(target, None, period, lags, inputs, known, by=by)
        part = next(iter(recipe.by_series(table.frame).values()))
        return replace(recipe, count=count_column(part[others.columns]))
